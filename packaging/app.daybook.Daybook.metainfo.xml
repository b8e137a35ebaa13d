<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.daybook.Daybook</id>
  <name>Daybook</name>
  <summary>Design and backfill time-batched dbt models</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Daybook opens a dbt project unchanged, edits its models beside a live preview of the compiled SQL,
      shows a calendar of what the warehouse really holds, and fills the days that you click.
    </p>
  </description>
  <launchable type="desktop-id">daybook.desktop</launchable>
  <provides>
    <binary>daybook</binary>
    <binary>daybook-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
