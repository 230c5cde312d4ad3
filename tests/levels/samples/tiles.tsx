<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="cave" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <tile id="2" type="spikes"/>
 <tile id="5">
  <properties>
   <property name="type" value="coin"/>
  </properties>
 </tile>
</tileset>
