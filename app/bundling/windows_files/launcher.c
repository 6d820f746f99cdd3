/* Runs the download's Python inside this process, so that the taskbar shows and pins this program.
   PROGRAM is L"lab" or L"engine". */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define LONGEST_PATH 32768

static int fail(void) {
    if (wcscmp(PROGRAM, L"engine") == 0) {
        fputs("perceptron-engine: cannot load the folder \"runtime\". "
              "Extract the whole zip, and keep its files together.\n", stderr);
    } else {
        MessageBoxW(NULL,
                    L"The folder “runtime” could not be loaded. "
                    L"Extract the whole zip, and keep its files together.\n\n"
                    L"无法加载 runtime 文件夹。请解压整个压缩包，并将其中的文件放在一起。",
                    L"Perceptron Lab", MB_ICONERROR);
    }
    return 1;
}

static HMODULE load_python(void) {
    static wchar_t path[LONGEST_PATH + 64];
    if (!GetModuleFileNameW(NULL, path, LONGEST_PATH)) return NULL;
    wcscpy(wcsrchr(path, L'\\'), L"\\runtime");
    SetDllDirectoryW(L""); /* No DLL is taken from the folder of a double-clicked document. */
    AddDllDirectory(path);
    wcscat(path, L"\\" PYTHON_DLL);
    return LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

int wmain(int count, wchar_t **given) {
    wchar_t *first[] = {given[0], L"-I", L"-B", L"-X", L"utf8", L"-m", L"perceptron_download", PROGRAM};
    HMODULE python = load_python();
    wchar_t **arguments = calloc(ARRAYSIZE(first) + count, sizeof *arguments);
    if (!python || !arguments) return fail();
    memcpy(arguments, first, sizeof first);
    memcpy(arguments + ARRAYSIZE(first), given + 1, (count - 1) * sizeof *given);

    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");
    return run ? run(ARRAYSIZE(first) + count - 1, arguments) : fail();
}
