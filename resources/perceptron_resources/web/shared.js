"use strict";

const part = (id) => document.getElementById(id);

function element(tag, html) {
  const made = document.createElement(tag);
  made.innerHTML = html;
  return made;
}

function readRecord() {
  const packed = Uint8Array.from(atob(part("record").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
