package io.jenkins.plugins.dbt.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import io.jenkins.plugins.dbt.JenkinsClock;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.testing.RunPage;
import io.jenkins.plugins.dbt.testing.RunsPage;
import io.jenkins.plugins.dbt.testing.Tab;
import io.jenkins.plugins.dbt.testing.TestClock;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The list and its actions. No agent is there, so runs stay queued until the test ends them. */
class RunListBrowserTest extends BrowserTestBase {
    @RegisterExtension
    private final JenkinsClock clock =
            new JenkinsClock(TestClock.runningFrom(Instant.now().toString()));

    private final LocalDate today = LocalDate.now(ZoneOffset.UTC);

    @Test
    void filtersSortsAndRemembers() throws Exception {
        Tab tab = logIn("admin");
        assertThat(tab.visit("dbt/")).as("an enforced policy").contains("script-src");
        assertThat(tab.content()).containsText("No dbt jobs yet");
        tab.audit("list-no-jobs");
        tab.link("New Item").click();
        assertThat(tab.page().locator("#items")).containsText("dbt project");

        addJob("alpha", "dbt build");
        DbtJob beta = addJob("beta", "dbt test --select tag:smoke");
        long old = endedRun("alpha", "cancel", Duration.ofDays(3));
        long skipped = endedRun("beta", "skip", Duration.ofHours(3));
        long cancelled = endedRun("alpha", "cancel", Duration.ofHours(2));
        long queued = api().runNow("beta");
        scheduleDaily(beta);
        RunsPage list = tab.runs("dbt/");
        long next = list.idOf("scheduled");
        list.assertLists(next, queued, cancelled);
        assertThat(list.cell(next, "started")).isEmpty();
        assertThat(list.cell(cancelled, "started")).hasText("2 hours ago");
        assertThat(list.cell(cancelled, "trigger")).hasText("Run nowadmin");
        assertThat(tab.tooltipOf(list.cell(next, "scheduledFor").locator("time")))
                .hasText(Pattern.compile("^[\\d-]{10} %02d:00:00 UTC$".formatted(distantHour)));

        assertThat(tab.region("Timeline")).containsText(Pattern.compile("Now.*beta.*Next: in 1\\d hours"));

        list.checkbox("Scheduled").uncheck();
        list.assertLists(queued, cancelled);
        list.checkbox("Running").uncheck();
        list.assertLists(cancelled);
        list.checkbox("Skipped").check();
        list.checkbox("Failed").uncheck();
        list.assertLists(skipped);
        assertThat(tab.tooltipOf(list.statuses())).containsText("admin");
        assertThat(list.mark(skipped)).isVisible();
        assertThat(list.mark(cancelled)).hasCount(0);
        list.checkbox("All").check();
        list.checkbox("All").uncheck();
        assertThat(tab.content()).containsText("Tick at least one status");
        tab.audit("list-no-match");
        list.checkbox("All").check();

        for (String range : List.of("15m", "4h", "1h", "12h", "30d", "24h", "7d")) {
            tab.button(range).click();
            assertThat(list.summary())
                    .hasText(range.endsWith("d") ? "5 runs" : range.matches("15m|1h") ? "2 runs" : "4 runs");
        }
        tab.audit("list-waiting");
        tab.runs("dbt/").assertLists(next, queued, cancelled, skipped, old);

        list.jobFilter().selectOption("alpha");
        list.assertLists(cancelled, old);
        list.sortBy("Started");
        list.assertLists(old, cancelled);
        Tab colleague = logIn("reader");
        RunsPage shared = colleague.runs(
                tab.page().url().substring(jenkins().getURL().toString().length()));
        shared.assertLists(old, cancelled);
        assertThat(colleague.link("New Item")).hasCount(0);
        assertThat(colleague.button("Run now")).isDisabled();
        assertThat(colleague.tooltipOf(colleague.button("Run now"))).containsText("Build");

        list.jobFilter().selectOption("");
        list.sortBy("#");
        list.search().fill("smoke");
        list.assertLists(next, queued, skipped);
        list.search().fill("");
        for (String header : List.of(
                "Scheduled for",
                "Job",
                "Command",
                "Status",
                "Duration",
                "Peak memory",
                "Rows",
                "Triggered by",
                "Commit")) {
            assertThat(tab.page()
                            .waitForResponse("**/v1/runs?*", () -> list.sortBy(header))
                            .status())
                    .isIn(200, 304);
            assertThat(list.table().locator("th[aria-sort]")).hasText(header);
        }

        tab.runs("dbt/");
        tab.button("Custom").click();
        tab.field("From (UTC)").fill(minuteAgo(Duration.ofMinutes(150)));
        tab.field("To (UTC)").fill(minuteAgo(Duration.ofMinutes(200)));
        assertThat(tab.button("Apply")).isDisabled();
        tab.audit("dialog-period");
        tab.field("To (UTC)").fill(minuteAgo(Duration.ofMinutes(90)));
        tab.confirm("Apply");
        list.assertLists(next, queued, cancelled);

        assertThat(tab.tooltipOf(list.mark(cancelled))).containsText("alpha · run #" + cancelled + " · cancelled");
        tab.button("Expand to the full window").click();
        tab.audit("dialog-timeline");
        tab.page().keyboard().press("Escape");
        assertThat(tab.button("Expand to the full window")).isFocused();
        assertThat(tab.follow(list.mark(cancelled)::click).id()).isEqualTo(cancelled);

        tab.runs("job/alpha/dbt/").assertLists(cancelled, old);
        tab.runs("dbt/?job=nowhere");
        assertThat(tab.content()).containsText("This could not be loaded");
        tab.audit("list-error");
    }

    @Test
    void skipsCancelsRerunsBackfillsAndPauses() throws Exception {
        scheduleDaily(addJob("daily", "dbt build"));
        Tab tab = logIn("admin");
        RunsPage list = tab.runs("job/daily/dbt/");
        long next = list.idOf("scheduled");
        assertThat(list.rerunIcon(next)).isDisabled();

        RunPage scheduled = list.open(next).awaitStatus("scheduled");
        assertThat(tab.tooltipOf(tab.button("Cancel"))).containsText("Skip it instead");
        tab.audit("run-scheduled");
        tab.button("Skip this run").click();
        tab.confirm("Skip 1 run");
        scheduled.awaitStatus("skipped");
        assertThat(tab.region("History")).containsText("Skipped by admin");
        tab.audit("run-skipped");
        tab.runs("job/daily/dbt/");
        long following = list.idOf("scheduled");
        assertThat(following).isNotEqualTo(next);

        tab.button("Backfill").click();
        tab.field("To (UTC)").fill(midnight(-9));
        assertThat(tab.dialog()).containsText("is in the future");
        tab.field("From (UTC)").fill(midnight(10_002));
        tab.field("To (UTC)").fill(midnight(1));
        assertThat(tab.dialog()).containsText("more than 10,000 slots");
        tab.field("From (UTC)").fill(midnight(5));
        assertThat(tab.region("Slots to run")).containsText(midnight(5).substring(0, 10));
        tab.audit("dialog-backfill");
        tab.confirm("Backfill 4 slots");
        assertThat(tab.content()).containsText("0 of 4 finished");
        long first = following + 1;
        list.assertLists(following, first + 3, first + 2, first + 1, first);
        assertThat(list.cell(first + 1, "status")).containsText("Waiting for run #" + first);

        list.select(first, following);
        assertThat(list.summary()).hasText("2 selected");
        assertThat(tab.tooltipOf(tab.button("Rerun"))).containsText("1 of the 2 selected runs");
        tab.audit("job-selection");
        tab.button("Clear selection").click();
        list.select(first, first + 1);
        tab.button("Skip 2 runs").click();
        tab.audit("dialog-skip");
        tab.confirm("Skip 2 runs");
        list.assertLists(following, first + 3, first + 2);

        tab.visit("job/daily/");
        assertThat(tab.content()).containsText("2 of 4 finished");
        tab.button("Show its runs").click();
        list.assertLists(first + 3, first + 2, first + 1, first);
        tab.button("Cancel the rest").click();
        tab.audit("dialog-cancel-backfill");
        tab.confirm("Cancel the rest");
        assertThat(list.statuses()).hasText(new String[] {"cancelled", "cancelled", "skipped", "skipped"});
        assertThat(tab.content()).containsText("4 of 4 finished");

        tab.runs("job/daily/dbt/?show=running,skipped");
        list.select(first, first + 1);
        tab.button("Rerun").click();
        assertThat(tab.region("What is repeated").locator("h3")).hasCount(2);
        tab.audit("dialog-rerun-several");
        tab.confirm("Rerun");
        assertThat(list.cell(first + 4, "trigger")).containsText("Rerun of #" + first);
        assertThat(list.cell(first + 5, "trigger")).containsText("Rerun of #" + (first + 1));

        list.checkbox("Skipped").uncheck();
        list.assertLists(first + 5, first + 4);
        list.checkbox("Select all listed runs").check();
        tab.button("Cancel 2 runs").click();
        api().act("skip", first + 5);
        tab.dialog().locator("[type=submit]").click();
        assertThat(tab.dialog().locator("[role=alert]")).containsText("The run has finished.");
        tab.confirm("Go back");
        list.assertLists(first + 4);
        tab.button("Cancel 1 run").click();
        tab.confirm("Cancel 1 run");
        assertThat(tab.content()).containsText("No runs match");

        tab.button("Backfill").click();
        tab.field("From (UTC)").fill(midnight(3));
        tab.field("To (UTC)").fill(midnight(1));
        assertThat(tab.dialog()).containsText("There is no slot to run. 2 slots in the period are left alone.");
        tab.dialog().getByText("Failed:").click();
        assertThat(tab.button("Backfill 2 slots")).isEnabled();
        tab.confirm("Go back");

        tab.button("Pause").click();
        tab.audit("dialog-pause");
        tab.confirm("Pause");
        assertThat(tab.content()).containsText("Paused by admin.");
        tab.audit("job-paused");
        tab.button("Resume").click();
        tab.confirm("Resume");
        assertThat(tab.content()).not().containsText("Paused by");
    }

    @Test
    void keepsItsPlaceInALongListAndSaysWhenTheServerIsLost() throws Exception {
        scheduleDaily(addJob("daily", "dbt build"));
        api().post("backfills", Map.of("job", "daily", "from", midnight(1101) + ":00Z", "to", midnight(1) + ":00Z"));
        Tab tab = logIn("admin");
        Page page = tab.page();
        RunsPage list = tab.runs("dbt/?show=running");
        assertThat(list.summary()).hasText("The first 1,000 runs");
        assertThat(list.column("id").count()).as("rendered rows").isLessThan(50);
        long newest = list.idOf("queued");
        long oldest = newest - 1099;

        list.sortBy("Started");
        assertThat(list.row(oldest)).isVisible();
        list.sortBy("Started");
        tab.button("Load older runs").click();
        assertThat(list.summary()).hasText("1,100 runs");
        list.table().press("End");
        assertThat(list.row(oldest)).isInViewport();

        list.table().evaluate("table => table.scrollTo(0, 500 * 46)");
        Locator checkbox = list.checkbox(newest - 503);
        checkbox.press("Space");
        double top = checkbox.boundingBox().y - list.table().boundingBox().y;
        api().post("backfills", Map.of("job", "daily", "from", midnight(1141) + ":00Z", "to", midnight(1101) + ":00Z"));
        assertThat(list.table().locator("table")).hasAttribute("aria-rowcount", "1141");
        assertThat(checkbox).isChecked();
        assertThat(checkbox).isFocused();
        assertThat(checkbox.boundingBox().y - list.table().boundingBox().y).isEqualTo(top);

        page.route("**/dbt/v1/**", Route::abort);
        assertThat(tab.content()).containsText("Lost the connection to Jenkins.");
        assertThat(list.summary()).hasText("1 selected");
        tab.audit("list-lost");
        page.unrouteAll();
        assertThat(tab.content()).not().containsText("Lost the connection");

        list.checkbox("Select all listed runs").check();
        tab.button("Skip 1,140 runs").click();
        tab.confirm("Skip 1,140 runs");
        assertThat(tab.content()).containsText("No runs match");

        opensOnTheNewestRunsBelowManyScheduledOnes(tab);
        saysWhatBecameOfMissedSlots(tab);
    }

    private void opensOnTheNewestRunsBelowManyScheduledOnes(Tab tab) throws Exception {
        for (int number = 0; number < 12; number++) {
            scheduleDaily(addJob("idle-" + number, "dbt build"));
        }
        api().post("backfills", Map.of("job", "idle-0", "from", midnight(21) + ":00Z", "to", midnight(1) + ":00Z"));
        long newest = api().runNow("idle-1");
        RunsPage list = tab.runs("dbt/?show=scheduled,running");
        assertThat(list.row(newest)).isInViewport();

        for (int number = 2; number < 8; number++) {
            newest = api().runNow("idle-" + number);
        }
        assertThat(list.row(newest)).isInViewport();
        tab.link("Jobs").click();
        tab.content().getByLabel(Pattern.compile("^Scheduling")).check();
        assertThat(tab.content().locator("tr[data-key]")).hasCount(8);
    }

    private void saysWhatBecameOfMissedSlots(Tab tab) throws Exception {
        addJob("minutely", "dbt build").addTrigger(new DbtScheduleTrigger("* * * * *"));
        DbtScheduleTrigger withoutCatchUp = new DbtScheduleTrigger("0 * * * *");
        withoutCatchUp.setCatchUp("none");
        addJob("hourly", "dbt build").addTrigger(withoutCatchUp);
        clock.advance(Duration.ofHours(2));

        RunsPage list = tab.runs("job/minutely/dbt/?show=running");
        assertThat(tab.content()).containsText(Pattern.compile("2\\d more slots are waiting"));
        assertThat(list.summary()).hasText("100 runs");
        tab.audit("job-deferred");
        assertThat(tab.runs("job/hourly/dbt/?show=skipped").table()).containsText("The slot was missed");
    }

    private DbtJob addJob(String name, String commands) throws IOException {
        DbtJob job = jenkins().createProject(DbtJob.class, name);
        job.setConnection(new Connection("https://example.com/never-fetched.git"));
        job.setWork(new Work(commands));
        return job;
    }

    private void scheduleDaily(DbtJob job) throws IOException {
        job.addTrigger(new DbtScheduleTrigger("0 " + distantHour + " * * *"));
    }

    private long endedRun(String job, String action, Duration ago) throws Exception {
        clock.advance(ago.negated());
        long id = api().act(action, api().runNow(job));
        api().finished(id);
        clock.advance(ago);
        return id;
    }

    private static String minuteAgo(Duration ago) {
        return Instant.now()
                .minus(ago)
                .truncatedTo(ChronoUnit.MINUTES)
                .toString()
                .substring(0, 16);
    }

    private String midnight(int daysAgo) {
        return today.minusDays(daysAgo) + "T00:00";
    }
}
