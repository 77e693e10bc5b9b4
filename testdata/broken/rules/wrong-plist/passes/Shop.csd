<GameFile><Content><Content><ObjectData><Children>
<AbstractNodeData ctype="SpriteObjectData">
<FileData Type="PlistSubImage" Path="a.png" Plist="ui.plist"/>
</AbstractNodeData>
</Children></ObjectData></Content></Content></GameFile>
