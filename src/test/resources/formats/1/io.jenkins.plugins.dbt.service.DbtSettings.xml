<?xml version='1.1' encoding='UTF-8'?>
<io.jenkins.plugins.dbt.service.DbtSettings>
  <retentionDays>90</retentionDays>
  <maxConcurrentRuns>4</maxConcurrentRuns>
</io.jenkins.plugins.dbt.service.DbtSettings>