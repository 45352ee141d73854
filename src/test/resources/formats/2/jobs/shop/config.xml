<?xml version='1.1' encoding='UTF-8'?>
<dbt-project plugin="dbt@1.0-SNAPSHOT">
  <properties/>
  <folderViews class="com.cloudbees.hudson.plugins.folder.views.DefaultFolderViewHolder" plugin="cloudbees-folder@6.1079.vc0975c2de294">
    <views>
      <hudson.model.AllView>
        <owner class="dbt-project" reference="../../../.."/>
        <name>All</name>
        <filterExecutors>false</filterExecutors>
        <filterQueue>false</filterQueue>
        <properties class="hudson.model.View$PropertyList"/>
      </hudson.model.AllView>
    </views>
    <tabBar class="hudson.views.DefaultViewsTabBar"/>
  </folderViews>
  <healthMetrics/>
  <icon class="com.cloudbees.hudson.plugins.folder.icons.StockFolderIcon" plugin="cloudbees-folder@6.1079.vc0975c2de294"/>
  <connection>
    <url>https://example.com/analytics.git</url>
  </connection>
</dbt-project>