<?xml version='1.1' encoding='UTF-8'?>
<dbt-job>
  <actions/>
  <keepDependencies>false</keepDependencies>
  <properties>
    <hudson.model.ParametersDefinitionProperty>
      <parameterDefinitions class="java.util.Arrays$ArrayList">
        <a class="hudson.model.ParameterDefinition-array">
          <hudson.model.StringParameterDefinition>
            <name>REGION</name>
            <defaultValue>eu</defaultValue>
            <trim>false</trim>
          </hudson.model.StringParameterDefinition>
        </a>
      </parameterDefinitions>
    </hudson.model.ParametersDefinitionProperty>
  </properties>
  <scm class="hudson.scm.NullSCM"/>
  <canRoam>true</canRoam>
  <disabled>false</disabled>
  <blockBuildWhenDownstreamBuilding>false</blockBuildWhenDownstreamBuilding>
  <blockBuildWhenUpstreamBuilding>false</blockBuildWhenUpstreamBuilding>
  <triggers>
    <io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger>
      <spec></spec>
      <cron>0 3 1 1 *</cron>
      <timeZone>Europe/Berlin</timeZone>
      <catchUp>latest</catchUp>
      <overlap>skip</overlap>
      <allBranches>false</allBranches>
    </io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger>
  </triggers>
  <concurrentBuild>false</concurrentBuild>
  <builders/>
  <publishers/>
  <buildWrappers/>
  <connection>
    <url>https://example.com/analytics.git</url>
    <branch>main</branch>
    <bindings>
      <org.jenkinsci.plugins.credentialsbinding.impl.StringBinding plugin="credentials-binding@719.v80e905ef14eb_">
        <credentialsId>token</credentialsId>
        <variable>TOKEN</variable>
      </org.jenkinsci.plugins.credentialsbinding.impl.StringBinding>
    </bindings>
    <installation>dbt 1.11</installation>
    <label>dbt</label>
  </connection>
  <work>
    <commands>dbt build</commands>
    <select>+orders</select>
    <target>dev</target>
    <vars>region: $REGION</vars>
    <threads>2</threads>
    <fullRefresh>false</fullRefresh>
    <eventTime>false</eventTime>
    <unstableOnWarnings>true</unstableOnWarnings>
    <timeout>45m</timeout>
    <concurrencyGroup>shop</concurrencyGroup>
  </work>
</dbt-job>