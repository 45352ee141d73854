<?xml version='1.1' encoding='UTF-8'?>
<dbt-build>
  <actions>
    <io.jenkins.plugins.dbt.service.RunAction>
      <runId>3</runId>
      <adopted>false</adopted>
      <variables>
        <entry>
          <string>DBT_SCHEDULED_FOR</string>
          <string>2026-01-01T02:00:00Z</string>
        </entry>
        <entry>
          <string>DBT_SLOT_END</string>
          <string>2026-01-01T02:00:00Z</string>
        </entry>
        <entry>
          <string>DBT_SLOT_START</string>
          <string>2025-01-01T02:00:00Z</string>
        </entry>
      </variables>
    </io.jenkins.plugins.dbt.service.RunAction>
    <hudson.model.CauseAction>
      <causeBag class="linked-hash-map">
        <entry>
          <io.jenkins.plugins.dbt.service.RunCause>
            <runId>3</runId>
            <trigger>backfill</trigger>
            <slot>2026-01-01T02:00:00Z</slot>
            <person>anonymous</person>
          </io.jenkins.plugins.dbt.service.RunCause>
          <int>1</int>
        </entry>
      </causeBag>
    </hudson.model.CauseAction>
    <hudson.model.ParametersAction>
      <safeParameters class="sorted-set"/>
      <parameters>
        <hudson.model.StringParameterValue>
          <name>REGION</name>
          <value>eu</value>
        </hudson.model.StringParameterValue>
      </parameters>
      <parameterDefinitionNames>
        <string>REGION</string>
      </parameterDefinitionNames>
    </hudson.model.ParametersAction>
  </actions>
  <queueId>1</queueId>
  <timestamp>1798865408381</timestamp>
  <startTime>1798865408462</startTime>
  <result>SUCCESS</result>
  <duration>41718</duration>
  <charset>UTF-8</charset>
  <keepLog>false</keepLog>
  <builtOn>agent</builtOn>
  <workspace>/var/jenkins/workspace/shop</workspace>
  <hudsonVersion>2.541.3</hudsonVersion>
  <scm class="hudson.scm.NullChangeLogParser"/>
  <culprits class="java.util.Collections$UnmodifiableSet">
    <c class="sorted-set"/>
  </culprits>
</dbt-build>