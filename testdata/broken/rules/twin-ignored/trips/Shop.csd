<GameFile><Content><Content><ObjectData><Children>
<AbstractNodeData ctype="ButtonObjectData">
<NormalFileData Type="PlistSubImage" Path="a.png" Plist="ui.plist"/>
</AbstractNodeData>
</Children></ObjectData></Content></Content></GameFile>
