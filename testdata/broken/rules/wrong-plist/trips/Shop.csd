<GameFile><Content><Content><ObjectData><Children>
<AbstractNodeData ctype="SpriteObjectData">
<FileData Type="PlistSubImage" Path="c.png" Plist="ui.plist"/>
</AbstractNodeData>
</Children></ObjectData></Content></Content></GameFile>
