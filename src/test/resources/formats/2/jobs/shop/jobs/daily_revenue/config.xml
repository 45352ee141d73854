<?xml version='1.1' encoding='UTF-8'?>
<dbt-job plugin="dbt@1.0-SNAPSHOT">
  <keepDependencies>false</keepDependencies>
  <properties/>
  <scm class="hudson.scm.NullSCM"/>
  <canRoam>true</canRoam>
  <disabled>false</disabled>
  <blockBuildWhenDownstreamBuilding>false</blockBuildWhenDownstreamBuilding>
  <blockBuildWhenUpstreamBuilding>false</blockBuildWhenUpstreamBuilding>
  <triggers>
    <io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger>
      <spec></spec>
      <cron>*/5 * * * *</cron>
      <allBranches>false</allBranches>
    </io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger>
  </triggers>
  <concurrentBuild>false</concurrentBuild>
  <builders/>
  <publishers/>
  <buildWrappers/>
  <work>
    <commands>dbt build</commands>
    <select>+daily_revenue</select>
    <fullRefresh>false</fullRefresh>
    <eventTime>false</eventTime>
    <unstableOnWarnings>false</unstableOnWarnings>
  </work>
  <outputModel>model.shop.daily_revenue</outputModel>
  <outputSelection>+daily_revenue</outputSelection>
</dbt-job>