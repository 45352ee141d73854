package io.jenkins.plugins.dbt.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RunPage;
import io.jenkins.plugins.dbt.testing.RunsPage;
import io.jenkins.plugins.dbt.testing.Tab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run's page, with real dbt on an agent. */
class RunPageBrowserTest extends BrowserTestBase {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String DISTANCE_TO_END = "log => log.scrollHeight - log.scrollTop - log.clientHeight";

    /** A model that goes on until the test creates a file. */
    private static final String WAITING_MODEL = """
            import os, time
            def model(dbt, session):
                dbt.ref("first")
                while not os.path.exists("%s"):
                    time.sleep(0.1)
                return session.sql("select 1 as id")
            """;

    @TempDir
    private Path folder;

    @Test
    void explainsAFailureAndRepeatsIt() throws Exception {
        DbtJenkins.addAgent(jenkins());
        GitRepo repository = DbtJenkins.repository(
                folder,
                Map.of(
                        "seeds/people.csv", "id\n1\n2\n3\n",
                        "models/orders.sql", "select * from {{ ref('people') }}",
                        "models/revenue.sql", "select * from {{ ref('orders') }}"));
        DbtJenkins.addJob(jenkins(), "shop", repository, new Work("dbt build"));
        Tab tab = logIn("admin");

        RunsPage list = tab.runs("dbt/");
        tab.button("Run now").click();
        tab.field("Full refresh").check();
        tab.audit("dialog-run-now");
        RunPage run = tab.follow(() -> tab.confirm("Run now")).awaitStatus("success");
        long success = run.id();
        assertThat(run.fact("Results")).hasText("3 ok · 0 errors · 0 skipped");
        assertThat(run.fact("Rows affected")).hasText("3");
        assertThat(run.fact("Command")).containsText("--full-refresh");
        assertThat(run.fact("Commit")).hasText(repository.head().substring(0, 7));
        assertThat(run.fact("Peak memory")).containsText("MiB");
        assertThat(run.fact("Preparing")).hasText(Pattern.compile("\\d"));
        assertThat(run.lanes()).hasText(new String[] {"dbt start-up", "people", "orders", "revenue"});
        assertThat(tab.region("Timeline").locator("button.dbt-bar--critical")).hasCount(3);
        run.sortNodesBy("Node");
        assertThat(run.nodeNames()).hasText(new String[] {"orders", "people", "revenue"});
        tab.content().getByLabel("Search nodes").fill("rev");
        assertThat(run.nodeNames()).hasText("revenue");
        assertThat(run.log()).containsText("Done. PASS=3");
        tab.audit("run-success");
        Download download = tab.page().waitForDownload(tab.link("run_results.json")::click);
        assertThat(download.path()).content().contains("model.shop.revenue");
        assertThat(tab.content().locator("h1")).hasText("shop · run #" + success);
        tab.link("Build #1 of this job").click();
        assertThat(tab.follow(tab.page().locator("#main-panel a[href*='/dbt/runs/']")::click)
                        .id())
                .isEqualTo(success);

        String broken = repository.commit(
                MARKUP, Map.of("models/orders.sql", "select \"" + MARKUP + "\" from {{ ref('people') }}"));
        long failure = api().runNow("shop");
        tab.run(failure).awaitStatus("failed");
        assertThat(run.fact("Results")).hasText("1 ok · 1 error · 1 skipped");
        assertThat(tab.region("Message of orders")).containsText(MARKUP);
        assertThat(tab.region("Compiled SQL of orders")).containsText("select \"" + MARKUP);
        assertThat(tab.region("Commits since the last success")).containsText(MARKUP);
        assertThat(run.log()).containsText(MARKUP);
        assertThat(tab.tooltipOf(run.node("orders").locator(".dbt-status"))).containsText(MARKUP);
        tab.audit("run-failed");
        tab.button("1 error").click();
        assertThat(run.nodeNames()).hasText("orders");
        run.node("orders").click();
        assertThat(run.dialogFact("Unique id")).hasText("model.shop.orders");
        assertThat(tab.content().locator("img")).hasCount(0);
        tab.audit("dialog-node");
        tab.confirm("Close");

        repository.commit("Repair orders", Map.of("models/orders.sql", "select id from {{ ref('people') }}"));
        tab.button("Retry from failure").click();
        assertThat(run.dialogFact("Original commit")).hasText(broken.substring(0, 7));
        tab.audit("dialog-retry");
        tab.button("Rerun with the current code").click();
        assertThat(tab.field("The job's current code")).isChecked();
        tab.confirm("Go back");
        tab.button("Retry from failure").click();
        tab.follow(() -> tab.confirm("Retry")).awaitStatus("failed");
        long retry = run.id();
        assertThat(run.fact("Triggered by")).containsText("Retry of #" + failure);
        assertThat(run.nodeNames()).hasText(new String[] {"orders", "revenue"});

        tab.link("All runs").click();
        list.rerunIcon(failure).click();
        assertThat(tab.field("Same commit as the original run")).isChecked();
        assertThat(run.dialogFact("Current timeout")).hasText("360 minutes");
        assertThat(run.dialogFact("dbt vars")).containsText("scheduled_for");
        tab.audit("dialog-rerun");
        tab.dialog().getByText("The job's current code").click();
        tab.follow(() -> tab.confirm("Rerun")).awaitStatus("success");
        long rerun = run.id();
        assertThat(run.fact("Commit")).hasText(repository.head().substring(0, 7));
        String slot = run.fact("Scheduled for (UTC)").textContent();
        tab.follow(tab.link("Rerun of #" + failure)::click);
        assertThat(run.fact("Scheduled for (UTC)")).hasText(slot);
        assertThat(tab.region("History")).containsText("Rerun by admin as#" + rerun);

        tab.runs("dbt/?range=15m").assertLists(rerun, retry, failure, success);
        tab.audit("list");
        list.checkbox("Succeeded").uncheck();
        list.assertLists(retry, failure);
        tab.button("By actual time").click();
        assertThat(tab.tooltipOf(list.mark(failure).first())).containsText("Peak memory");
        assertThat(list.mark(success)).hasCount(0);
        tab.audit("list-memory");
    }

    @Test
    void followsALiveRunAndStopsIt() throws Exception {
        DbtJenkins.addAgent(jenkins());
        Path gate = folder.resolve("gate");
        GitRepo repository = DbtJenkins.repository(
                folder.resolve("project"),
                Map.of(
                        "models/first.sql",
                        "{% for i in range(80) %}{{ log('line ' ~ i, info=true) }}{% endfor %} select 1 as id",
                        "models/waiting.py",
                        WAITING_MODEL.formatted(gate)));
        DbtJenkins.addJob(jenkins(), "shop", repository, new Work("dbt build"));
        Tab tab = logIn("admin");

        RunPage run = tab.run(api().runNow("shop")).awaitStatus("running");
        assertThat(run.node("first")).containsText("success");
        assertThat(run.node("waiting")).containsText("running");
        assertThat(run.state()).containsText("1 of 2 nodes finished");
        assertThat(run.log()).containsText("START python");
        assertThat(run.log().evaluate(DISTANCE_TO_END)).isEqualTo(0);
        assertThat(run.fact("Duration")).not().hasText(run.fact("Duration").textContent());
        tab.audit("run-running");

        run.log().press("Home");
        assertThat(tab.button("Follow")).isVisible();
        tab.button("Cancel").click();
        tab.audit("dialog-cancel");
        tab.confirm("Cancel 1 run");
        run.awaitStatus("stopping");
        Files.createFile(gate);
        run.awaitStatus("cancelled");
        assertThat(run.log()).containsText("Finished: ABORTED");
        assertThat(run.log().evaluate("log => log.scrollTop"))
                .as("the log stays where the reader put it")
                .isEqualTo(0);
        tab.button("Go to the end").click();
        Eventually.holds(
                "the end of the log", () -> run.log().evaluate(DISTANCE_TO_END).equals(0));
        assertThat(tab.region("History")).containsText("Cancelled by admin");
        tab.audit("run-cancelled");

        Files.delete(gate);
        RunsPage list = tab.runs("job/shop/dbt/?show=running,skipped");
        tab.button("Manual run").click();
        tab.field("Command").fill("frobnicate");
        tab.button("Start").click();
        assertThat(tab.dialog().locator("[role=alert]")).containsText("frobnicate");
        tab.audit("dialog-manual");
        tab.field("Command").fill("run");
        tab.field("Selector").fill("waiting");
        long manual = tab.follow(() -> tab.confirm("Start")).id();
        assertThat(run.node("waiting")).containsText("running");
        assertThat(run.fact("Scheduled for (UTC)")).hasText("—");
        assertThat(tab.tooltipOf(tab.button("Rerun"))).containsText("manual run");

        long behind = api().runNow("shop");
        assertThat(tab.run(behind).state()).containsText("Waiting");
        tab.audit("run-queued");
        tab.button("Cancel").click();
        tab.confirm("Cancel 1 run");
        run.awaitStatus("cancelled");

        tab.runs("dbt/?show=running,skipped");
        assertThat(list.cell(manual, "job")).hasText("manualshop");
        list.select(manual);
        tab.button("Skip 1 run").click();
        tab.confirm("Skip 1 run");
        assertThat(list.statuses()).hasText("skipped");
        jenkins().waitUntilNoActivity();
    }
}
