; The installer, for one user. windows.py defines VERSION, FOLDER, KILOBYTES, ICON, REMOVALS and OUTPUT.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 32

!include LogicLib.nsh
!include MUI2.nsh

!define NAME "Perceptron Lab"
!define PROGRAM "$INSTDIR\perceptron-lab.exe"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\PerceptronLab"
!define SUFFIX_KEY "Software\Classes\.perceptron"
!define TYPE "PerceptronLab.Document"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Running ${LANG_ENGLISH} "${NAME} is running. Save your work and close it, then try again."
LangString Running ${LANG_SIMPCHINESE} "${NAME} 正在运行。请保存并关闭后重试。"
LangString Unwritable ${LANG_ENGLISH} "You cannot write to $INSTDIR. Choose another folder."
LangString Unwritable ${LANG_SIMPCHINESE} "无法写入 $INSTDIR。请选择其他文件夹。"
LangString Document ${LANG_ENGLISH} "${NAME} document"
LangString Document ${LANG_SIMPCHINESE} "${NAME} 文档"

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro WaitForPrograms DIRECTORY
    !insertmacro WaitUntilClosed "${DIRECTORY}\perceptron-lab.exe"
    !insertmacro WaitUntilClosed "${DIRECTORY}\perceptron-engine.exe"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    ; Before the older copy goes.
    ClearErrors
    CreateDirectory "$INSTDIR"
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "$(Unwritable)" /SD IDOK
        Abort
    ${EndIf}
    Delete $0

    ; An older copy is removed by its own uninstaller, which knows its files.
    !insertmacro WaitForPrograms $INSTDIR
    ReadRegStr $1 HKCU "${APP_KEY}" InstallLocation
    ${If} $1 != ""
    ${AndIf} ${FileExists} "$1\uninstall.exe"
        !insertmacro WaitForPrograms $1
        ExecWait '"$1\uninstall.exe" /S _?=$1'
        Delete "$1\uninstall.exe"
        RMDir $1
    ${EndIf}

    ; The uninstaller comes first, so that it can clear up an installation that was cut short.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${APP_KEY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APP_KEY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${APP_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
    WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1

    File /r "${FOLDER}/*"

    ; The working folder of the shortcut, so that nobody's documents land among the program's files.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
    WriteRegStr HKCU "${SUFFIX_KEY}" "" "${TYPE}"
    WriteRegStr HKCU "Software\Classes\${TYPE}" "" "$(Document)"
    WriteRegStr HKCU "Software\Classes\${TYPE}\DefaultIcon" "" '"${PROGRAM}",0'
    WriteRegStr HKCU "Software\Classes\${TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro AnnounceFileTypes
SectionEnd

Section Uninstall
    !insertmacro WaitForPrograms $INSTDIR
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"

    ; The shortcut and the file type may since have gone to a copy in another folder.
    ReadRegStr $0 HKCU "${APP_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
    ${OrIfNot} ${FileExists} "$0\perceptron-lab.exe"
        Delete "$SMPROGRAMS\${NAME}.lnk"
        ReadRegStr $0 HKCU "${SUFFIX_KEY}" ""
        ${If} $0 == "${TYPE}"
            DeleteRegValue HKCU "${SUFFIX_KEY}" ""
            DeleteRegKey /ifempty HKCU "${SUFFIX_KEY}"
        ${EndIf}
        DeleteRegKey HKCU "Software\Classes\${TYPE}"
        DeleteRegKey HKCU "${APP_KEY}"
        !insertmacro AnnounceFileTypes
    ${EndIf}
SectionEnd
