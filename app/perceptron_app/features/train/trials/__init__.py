"""One set-up run many times: its histogram, words and fan. The Double moon shares parts of it."""
