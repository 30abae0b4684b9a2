<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-annstudio-project">
    <comment>ANN Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="annstudio"/>
    <glob pattern="*.ann"/>
  </mime-type>
</mime-info>
