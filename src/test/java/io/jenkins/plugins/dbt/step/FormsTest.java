package io.jenkins.plugins.dbt.step;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Descriptor;
import hudson.model.FreeStyleProject;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.testing.Eventually;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.htmlunit.html.HtmlElement;
import org.htmlunit.html.HtmlInput;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.html.HtmlSelect;
import org.htmlunit.html.HtmlTextArea;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

@Tag("slow")
@WithJenkins
class FormsTest {
    @Test
    void theFormsKeepWhatIsTypedAndHaveHelpForEachField(JenkinsRule jenkins) throws Exception {
        assertThat(snippet(jenkins, "dbtRun", Map.of())).isEqualTo("dbtRun 'build'");
        assertThat(snippet(jenkins, "dbtRecord", Map.of())).isEqualTo("dbtRecord()");
        Map<String, String> typed = Map.of(
                "select", "tag:hourly",
                "threads", "2",
                "vars", "region: eu\ndays: [1, '2']",
                "arguments", "--fail-fast\n\n--no-populate-cache");
        assertThat(snippet(jenkins, "dbtRun", typed))
                .isEqualTo("dbtRun arguments: ['--fail-fast', '--no-populate-cache'], command: 'build',"
                        + " select: 'tag:hourly', threads: 2, vars: [region: 'eu', days: [1, '2']]");

        for (Class<?> type : List.of(DbtRunStep.class, DbtRecordStep.class, BaselineReaders.class)) {
            DescribableModel<?> model = DescribableModel.of(type);
            assertThat(model.getHelp()).isNotBlank();
            for (DescribableParameter parameter : model.getParameters()) {
                assertThat(parameter.getHelp()).as(parameter.getName()).isNotBlank();
            }
        }
        Descriptor<?> builder = jenkins.jenkins.getDescriptorOrDie(DbtRunBuilder.class);
        assertThat(jenkins.executeOnServer(() -> builder.getHelpFile("deferTo")))
                .isNotNull();

        keepsAFreestyleJob(jenkins);
    }

    private static void keepsAFreestyleJob(JenkinsRule jenkins) throws Exception {
        Work work = new Work("dbt build");
        work.setVars("day: ${DAY}  # as typed");
        DbtRunBuilder run = new DbtRunBuilder(work);
        run.setProjectDir("dbt");
        run.setProfilesCredentialsId("profiles");
        run.setInstallation("stable");
        run.setDeferTo("production");
        run.setJunitXml("dbt.xml");
        DbtRecordBuilder record = new DbtRecordBuilder();
        record.setTargetDir("one");
        DbtRecordPublisher publish = new DbtRecordPublisher();
        publish.setTargetDir("two");
        FreeStyleProject job = jenkins.createFreeStyleProject();
        job.getBuildersList().addAll(List.of(run, record));
        job.getPublishersList().add(publish);
        job.addProperty(new BaselineReaders("ci/*"));

        jenkins.configRoundtrip(job);

        assertThat(job.getBuilders().get(0)).isNotSameAs(run);
        jenkins.assertEqualDataBoundBeans(List.of(run, record), job.getBuilders());
        jenkins.assertEqualDataBoundBeans(publish, job.getPublishersList().get(0));
        assertThat(job.getProperty(BaselineReaders.class).getJobs()).isEqualTo("ci/*");
    }

    /** Fills in the snippet generator as a person would. */
    private static String snippet(JenkinsRule jenkins, String step, Map<String, String> fields) throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.createWebClient()) {
            HtmlPage page = browser.goTo("pipeline-syntax/");
            HtmlSelect steps = page.querySelector("select.dropdownList");
            steps.setSelectedAttribute(
                    steps.getOptions().stream()
                            .filter(option -> option.getText().startsWith(step + ":"))
                            .findFirst()
                            .orElseThrow(),
                    true);
            browser.waitForBackgroundJavaScript(60_000);
            fields.forEach((name, value) -> {
                HtmlElement field = page.querySelector("[name='_." + name + "']");
                if (field instanceof HtmlTextArea area) {
                    area.setText(value);
                } else {
                    ((HtmlInput) field).setValue(value);
                }
            });
            page.<HtmlElement>querySelector("#generatePipelineScript").click();
            HtmlTextArea script = Objects.requireNonNull(page.querySelector("#prototypeText"));
            return Eventually.get("the snippet", script::getText, text -> !text.isEmpty());
        }
    }
}
