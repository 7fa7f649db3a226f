@echo off
rem Runs an installed Maven 3.8 or later, or else downloads one from Apache's archive, once.
setlocal
cd /d "%~dp0"

set "MAVEN=mvn"
call mvn --batch-mode --version 2>nul | findstr /r /c:"Apache Maven 3\.[89]" /c:"Apache Maven 3\.[1-9][0-9]" /c:"Apache Maven [4-9]" >nul
if not errorlevel 1 goto run

set /p VERSION=<.mvn\maven-version
set "FOLDER=%USERPROFILE%\.m2\wrapper"
set "MAVEN=%FOLDER%\apache-maven-%VERSION%\bin\mvn.cmd"
if exist "%MAVEN%" goto run

echo Downloading Maven %VERSION%
if not exist "%FOLDER%" mkdir "%FOLDER%"
curl --fail --silent --show-error --location --output "%FOLDER%\maven.tar.gz" "https://archive.apache.org/dist/maven/maven-3/%VERSION%/binaries/apache-maven-%VERSION%-bin.tar.gz" || exit /b 1
set /p EXPECTED=<.mvn\maven-sha512
certutil -hashfile "%FOLDER%\maven.tar.gz" SHA512 | find /i "%EXPECTED%" >nul
if errorlevel 1 (
  echo The download does not have the checksum in .mvn\maven-sha512
  del "%FOLDER%\maven.tar.gz"
  exit /b 1
)
tar -xzf "%FOLDER%\maven.tar.gz" -C "%FOLDER%" || exit /b 1
del "%FOLDER%\maven.tar.gz"

:run
call "%MAVEN%" %*
exit /b %errorlevel%
