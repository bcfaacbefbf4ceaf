; The Windows installer. scripts/build-installer defines VERSION, BUNDLE and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define CURRENT_VERSION "Software\Microsoft\Windows\CurrentVersion"
!define LISTING "${CURRENT_VERSION}\Uninstall\Holdlight"
!define UNINSTALLER "Uninstall Holdlight.exe" ; app/desktop/launcher.py knows an installation by it
!define CLOSED_THE_APP 10                     ; from windows_setup.py

Name "Holdlight"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Holdlight"
BrandingText "Holdlight ${VERSION}"

!define MUI_ICON "..\build\holdlight.ico"
!define MUI_UNICON "..\build\holdlight.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "..\build\installer.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install Holdlight ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Holdlight keeps your PC's lights the way you want them. It works through OpenRGB, \
  which you install separately.$\n$\nIt is installed for you alone, with a Start menu entry and the holdlight \
  command. An earlier version is closed and replaced, and your scenes and settings stay.$\n$\nHoldlight is free \
  software under the GNU General Public License, version 3 or later, and comes with no warranty."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Holdlight is installed"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu. To have it start with Windows, turn on Start at login in \
  its Settings."
!define MUI_FINISHPAGE_RUN "$INSTDIR\holdlightw.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Holdlight"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Holdlight will be closed and removed. Your scenes, settings and history stay \
  in $LOCALAPPDATA\holdlight."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Holdlight"
VIAddVersionKey FileDescription "Holdlight installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey LegalCopyright "GPL-3.0-or-later"

Var Status
Var Closing

; Runs the installed command with no console, and leaves its exit status in $Status.
!macro Holdlight WORDS
  nsExec::Exec '"$INSTDIR\holdlight.exe" ${WORDS}'
  Pop $Status
!macroend

!macro ChangePath STEP
  !insertmacro Holdlight "--setup ${STEP}"
  ${If} $Status != 0
    MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed. Holdlight's folder is $INSTDIR." /SD IDOK
    SetErrorLevel 1
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; Only what an installer put there, in case the folder holds anything else.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "$INSTDIR\holdlightw.exe"
    Delete "$INSTDIR\holdlight.exe"
    ${IfNot} ${Errors}
      RMDir /r "$INSTDIR\_internal"
      RMDir /r "$INSTDIR\licences"
    ${EndIf}
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "Files in $INSTDIR are in use. Quit Holdlight, and OpenRGB if Holdlight started it." /SD IDCANCEL IDCANCEL`
      Abort "Holdlight's files are in use. Run this again once they are not."
    ${EndIf}
  ${Loop}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Holdlight needs Windows 10 or 11." /SD IDOK
    Abort
  ${EndIf}
  ReadRegStr $0 HKCU "${LISTING}" InstallLocation
  ${If} $0 != ""
    StrCpy $INSTDIR $0
  ${EndIf}
FunctionEnd

Section
  ${If} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    !insertmacro Holdlight "--setup close"
    StrCpy $Closing $Status
    !insertmacro RemoveProgram
  ${EndIf}

  ; First, so that an installation that is cut short can be removed or replaced.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${LISTING}" DisplayName "Holdlight"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\holdlightw.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  File /r "${BUNDLE}\*"
  ${GetSize} $INSTDIR "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
  CreateShortcut "$SMPROGRAMS\Holdlight.lnk" "$INSTDIR\holdlightw.exe"
  !insertmacro ChangePath add-to-path

  ${If} ${Silent}
  ${AndIf} $Closing == ${CLOSED_THE_APP}
    Exec '"$INSTDIR\holdlightw.exe"'
  ${EndIf}
SectionEnd

Section Uninstall
  !insertmacro Holdlight "--setup close"
  !insertmacro ChangePath remove-from-path
  !insertmacro Holdlight uninstall ; the login entry, the cache and the log
  ${If} $Status != 0
    DeleteRegValue HKCU "${CURRENT_VERSION}\Run" Holdlight
    DetailPrint "The cache and the log stay in $LOCALAPPDATA\holdlight."
  ${EndIf}
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Holdlight.lnk"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
