# Installs oura-mcp-server for this user, or in OURA_MCP_INSTALL_DIR. packaging/assemble.py fills in its address and version.
& {
    $ErrorActionPreference = "Stop"
    $ProgressPreference = "SilentlyContinue"
    $downloads = "@DOWNLOADS@"
    $version = "@VERSION@"

    $stem = "oura-mcp-server-$version-x86_64-pc-windows-msvc"
    $folder = $env:OURA_MCP_INSTALL_DIR
    if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA "Programs\oura-mcp-server" }
    $scratch = New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))
    try {
        foreach ($file in "$stem.zip", "SHA256SUMS") {
            Invoke-WebRequest "$downloads/$file" -OutFile (Join-Path $scratch $file) -UseBasicParsing
        }
        $archive = Join-Path $scratch "$stem.zip"
        $found = (Get-FileHash $archive -Algorithm SHA256).Hash
        if ((Get-Content (Join-Path $scratch "SHA256SUMS")) -notcontains "$found  $stem.zip") {
            throw "The download does not match its checksum. Try again. Nothing was installed."
        }
        Expand-Archive $archive $scratch
        New-Item -ItemType Directory -Force $folder | Out-Null
        Copy-Item (Join-Path (Join-Path $scratch $stem) "*") $folder -Force
    } finally {
        Remove-Item $scratch -Recurse -Force
    }

    Write-Host "Installed oura-mcp-server $version in $folder."
    Write-Host "Try: & '$(Join-Path $folder "oura-mcp-server.exe")' call --demo review_period"
}
