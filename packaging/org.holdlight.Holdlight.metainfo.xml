<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.holdlight.Holdlight</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <name>Holdlight</name>
  <summary>Keep your PC's lights the way you declared them</summary>
  <description>
    <p>
      Declare how your PC's RGB lights should look, or let them follow the wallpaper. Holdlight drives
      OpenRGB to that state, reads it back, and shows the two side by side.
    </p>
    <p>It sends the colours again after sleep, and tells you when another program changes them.</p>
  </description>
  <launchable type="desktop-id">holdlight.desktop</launchable>
  <icon type="stock">holdlight</icon>
  <categories>
    <category>Utility</category>
  </categories>
  <provides>
    <binary>holdlight</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
