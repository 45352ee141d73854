package io.jenkins.plugins.dbt.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import hudson.AbortException;
import hudson.EnvVars;
import hudson.ExtensionList;
import hudson.model.Node;
import hudson.model.TaskListener;
import hudson.tools.InstallSourceProperty;
import hudson.util.FormValidation;
import hudson.util.StreamTaskListener;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

@Tag("slow")
@WithJenkins
class DbtInstallationTest {
    private static JenkinsRule jenkins;
    private static Node agent;

    private final StringWriter log = new StringWriter();

    @BeforeAll
    static void startAgent(JenkinsRule rule) throws Exception {
        jenkins = rule;
        agent = rule.createOnlineSlave();
    }

    @AfterAll
    static void stopJenkins() throws Exception {
        jenkins.after();
    }

    @Test
    void installsOnceOnTheAgentAndLeavesThatWholeWhenAChangeFails() throws Exception {
        configure(new PipInstaller(null, "1.11.7", "dbt-duckdb==1.10.1"));
        WorkflowJob pipeline = jenkins.createProject(WorkflowJob.class);
        pipeline.setDefinition(new CpsFlowDefinition("""
                pipeline {
                  agent { label '%s' }
                  tools { dbt 'stable' }
                  stages { stage('Ask') { steps { sh 'pip freeze; command -v dbt' } } }
                }
                """.formatted(agent.getNodeName()), true));

        String console = JenkinsRule.getLog(jenkins.buildAndAssertSuccess(pipeline));
        Path dbt = Path.of(executable("stable"));

        assertThat(console)
                .containsOnlyOnce("Installing")
                .contains("dbt-core==1.11.7", "dbt-duckdb==1.10.1", dbt.toString());
        assertThat(dbt).isExecutable();
        assertThat(log.toString())
                .as("the log of a second use, where Jenkins would show any process")
                .isEmpty();

        configure(new PipInstaller(null, "1.11.999", "dbt-duckdb==1.10.1"));
        assertThatThrownBy(() -> executable("stable"))
                .isInstanceOf(AbortException.class)
                .hasMessageContaining("pip could not install dbt-core==1.11.999");
        try (Stream<Path> files = Files.walk(dbt.resolve("../../../..").normalize(), 3)) {
            assertThat(files.filter(file -> file.endsWith("pyvenv.cfg"))).hasSize(1);
        }

        configure(new PipInstaller(null, "1.11.7", "dbt-duckdb==1.10.1"));
        assertThat(executable("stable")).isEqualTo(dbt.toString());
    }

    @Test
    void namesWhatIsMissing() throws Exception {
        PipInstaller installer = new PipInstaller(null, "1.11.7", "dbt-duckdb");
        installer.setPython("python0");
        configure(installer);
        assertThatThrownBy(() -> executable("stable"))
                .hasMessageContaining("python0 cannot make a virtual environment");
        assertThatThrownBy(() -> executable("beta"))
                .isInstanceOf(AbortException.class)
                .hasMessageContaining("no dbt installation named \"beta\"");

        configure(new PipInstaller("elsewhere", "1.11.7", "dbt-duckdb"));
        assertThatThrownBy(() -> executable("stable")).hasMessageContaining("no folder and no installer");

        configure(new PipInstaller(null, "latest", "dbt-duckdb"));
        assertThatThrownBy(() -> executable("stable"))
                .isInstanceOf(AbortException.class)
                .hasMessageContaining("Give a full version");
    }

    @Test
    void usesThePathOrAFolderThatIsAlreadyThere() throws Exception {
        descriptor()
                .setInstallations(
                        new DbtInstallation("unix", "${OPT}/dbt", null),
                        new DbtInstallation("windows", "C:\\dbt", null));

        assertThat(executable(null)).isEqualTo("dbt");
        assertThat(executable(" ")).isEqualTo("dbt");
        assertThat(DbtInstallation.executable("unix", agent, new EnvVars("OPT", "/opt"), TaskListener.NULL))
                .isEqualTo("/opt/dbt/bin/dbt");
        assertThat(executable("windows")).isEqualTo("C:\\dbt\\Scripts\\dbt.exe");
    }

    @Test
    void survivesConfigurationAsCodeTheFormAndAReload(@TempDir Path folder) throws Exception {
        Path yaml = Files.writeString(folder.resolve("jenkins.yaml"), """
                tool:
                  dbt:
                    installations:
                      - name: stable
                        properties:
                          - installSource:
                              installers:
                                - pip: {version: 1.11.7, adapters: dbt-postgres, python: python3.12, label: linux}
                """);
        ConfigurationAsCode.get().configure(yaml.toString());
        try (JenkinsRule.WebClient browser = jenkins.createWebClient()) {
            jenkins.submit(browser.goTo("manage/configureTools/").getFormByName("config"));
        }
        descriptor().load();
        ByteArrayOutputStream exported = new ByteArrayOutputStream();
        ConfigurationAsCode.get().export(exported);

        assertThat(exported.toString(StandardCharsets.UTF_8)).containsIgnoringWhitespaces("""
                dbt:
                  installations:
                  - name: "stable"
                    properties:
                    - installSource:
                        installers:
                        - pip:
                            adapters: "dbt-postgres"
                            label: "linux"
                            python: "python3.12"
                            version: "1.11.7"
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.11.7   | dbt-postgres                               | OK
            1.12.0b1 | dbt-duckdb==1.10.1, dbt-spark[PyHive]>=1,<2 | OK
            1.11.7   | dbt-duckdb,pandas~=2.2                     | OK
            1.11     | postgres                                   | ERROR
            ''       | ''                                         | ERROR
            >=1.11.7 | dbt-duckdb --no-deps                       | ERROR
            latest   | dbt-duckdb == 1.10.1                       | ERROR
            """)
    void validatesTheVersionAndTheAdapters(String version, String adapters, FormValidation.Kind kind) {
        PipInstaller.DescriptorImpl form = ExtensionList.lookupSingleton(PipInstaller.DescriptorImpl.class);

        assertThat(form.doCheckVersion(version).kind).isEqualTo(kind);
        assertThat(form.doCheckAdapters(adapters).kind).isEqualTo(kind);
    }

    private String executable(String name) throws IOException, InterruptedException {
        return DbtInstallation.executable(name, agent, new EnvVars(), new StreamTaskListener(log));
    }

    private static void configure(PipInstaller installer) throws IOException {
        descriptor()
                .setInstallations(
                        new DbtInstallation("stable", null, List.of(new InstallSourceProperty(List.of(installer)))));
    }

    private static DbtInstallation.DescriptorImpl descriptor() {
        return ExtensionList.lookupSingleton(DbtInstallation.DescriptorImpl.class);
    }
}
