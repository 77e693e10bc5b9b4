<?xml version="1.0" encoding="UTF-8"?>
<data version="1.0">
  <struct type="Settings">
    <key>fileFormatVersion</key><int>6</int>
    <key>texturePackerVersion</key><string>7.0.0</string>
    <key>dataFormat</key><string>cocos2d-x</string>
    <key>dataFileNames</key>
    <map type="GFileNameMap">
      <key>data</key>
      <struct type="DataFile"><key>name</key><filename>Resources/hero{v}.plist</filename></struct>
      <key>header</key>
      <key>source</key>
      <struct type="DataFile"><key>name</key><filename></filename></struct>
    </map>
    <key>textureFileName</key><filename></filename>
    <key>textureSubPath</key><string></string>
    <key>autoSDSettings</key>
    <array>
      <struct type="AutoSDSettings">
        <key>scale</key><double>1</double>
        <key>extension</key><string>-hd</string>
        <key>spriteFilter</key><string></string>
      </struct>
      <struct type="AutoSDSettings">
        <key>scale</key><double>0.5</double>
        <key>extension</key><string></string>
      </struct>
    </array>
    <key>forceIdenticalLayout</key><false/>
    <key>allowRotation</key><true/>
    <key>shapePadding</key><uint>2</uint>
    <key>borderPadding</key><uint>2</uint>
    <key>maxTextureSize</key><QSize><key>width</key><int>2048</int><key>height</key><int>2048</int></QSize>
    <key>fixedTextureSize</key><QSize><key>width</key><int>-1</int><key>height</key><int>-1</int></QSize>
    <key>algorithmSettings</key>
    <struct type="AlgorithmSettings">
      <key>algorithm</key><enum type="AlgorithmSettings::AlgorithmId">MaxRects</enum>
      <key>sizeConstraints</key><enum type="AlgorithmSettings::SizeConstraints">AnySize</enum>
      <key>forceSquared</key><false/>
    </struct>
    <key>multiPackMode</key><enum type="SettingsBase::MultiPackMode">MultiPackOff</enum>
    <key>textureFormat</key><enum type="SettingsBase::TextureFormat">png</enum>
    <key>outputFormat</key><enum type="SettingsBase::OutputFormat">RGBA8888</enum>
    <key>ditherType</key><enum type="SettingsBase::DitherType">NearestNeighbour</enum>
    <key>alphaHandling</key><enum type="SettingsBase::AlphaHandling">ClearTransparentPixels</enum>
    <key>contentProtection</key><struct type="ContentProtection"><key>key</key><string></string></struct>
    <key>trimSpriteNames</key><false/>
    <key>prependSmartFolderName</key><false/>
    <key>globalSpriteSettings</key>
    <struct type="SpriteSettings">
      <key>scale</key><double>1</double>
      <key>scaleMode</key><enum type="ScaleMode">Smooth</enum>
      <key>extrude</key><uint>0</uint>
      <key>trimThreshold</key><uint>1</uint>
      <key>trimMargin</key><uint>1</uint>
      <key>trimMode</key><enum type="SpriteSettings::TrimMode">Trim</enum>
      <key>heuristicMask</key><false/>
      <key>defaultPivotPoint</key><point_f>0.5,1</point_f>
      <key>writePivotPoints</key><true/>
    </struct>
    <key>individualSpriteSettings</key>
    <map type="IndividualSpriteSettingsMap">
      <key type="filename">art/hero/owl_1.png</key>
      <key type="filename">art/hero/owl_2.png</key>
      <struct type="IndividualSpriteSettings">
        <key>pivotPoint</key><point_f>0.25,0.25</point_f>
        <key>spriteScale</key><double>1</double>
      </struct>
    </map>
    <key>fileLists</key>
    <map type="SpriteSheetMap">
      <key>default</key>
      <struct type="SpriteSheet"><key>files</key><array><filename>art/hero</filename></array></struct>
    </map>
    <key>ignoreFileList</key><array/>
    <key>replaceList</key><array/>
    <key>commonDivisorX</key><uint>1</uint>
    <key>packNormalMaps</key><false/>
  </struct>
</data>
