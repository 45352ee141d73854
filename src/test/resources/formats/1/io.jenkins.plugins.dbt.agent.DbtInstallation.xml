<?xml version='1.1' encoding='UTF-8'?>
<io.jenkins.plugins.dbt.agent.DbtInstallation_-DescriptorImpl>
  <installations class="io.jenkins.plugins.dbt.agent.DbtInstallation-array">
    <io.jenkins.plugins.dbt.agent.DbtInstallation>
      <name>dbt 1.11</name>
      <properties>
        <hudson.tools.InstallSourceProperty>
          <installers>
            <io.jenkins.plugins.dbt.agent.PipInstaller>
              <version>1.11.7</version>
              <adapters>dbt-duckdb==1.10.1</adapters>
            </io.jenkins.plugins.dbt.agent.PipInstaller>
          </installers>
        </hudson.tools.InstallSourceProperty>
      </properties>
    </io.jenkins.plugins.dbt.agent.DbtInstallation>
  </installations>
</io.jenkins.plugins.dbt.agent.DbtInstallation_-DescriptorImpl>