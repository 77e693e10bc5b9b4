<GameFile><Content><Content><ObjectData><Children>
<AbstractNodeData ctype="LoadingBarObjectData">
<ImageFileData Type="PlistSubImage" Path="a.png" Plist="ui.plist"/>
</AbstractNodeData>
</Children></ObjectData></Content></Content></GameFile>
