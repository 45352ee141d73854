package io.jenkins.plugins.dbt.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import hudson.ExtensionList;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.JenkinsClock;
import io.jenkins.plugins.dbt.agent.DbtInstallation;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.Tab;
import io.jenkins.plugins.dbt.testing.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One walk through a dbt project, as a newcomer takes it. */
class ProjectBrowserTest extends BrowserTestBase {
    /** The browser has the real time, so the slot is one that has just gone by. */
    private final Instant slot = Instant.now().truncatedTo(ChronoUnit.HOURS);

    @RegisterExtension
    private final JenkinsClock clock = new JenkinsClock(
            TestClock.runningFrom(slot.minus(Duration.ofMinutes(30)).toString()));

    @TempDir
    private Path folder;

    private Tab tab;
    private Page page;

    @Test
    void leadsFromNewItemToAFailedModelsLog() throws Exception {
        DbtJenkins.addAgent(jenkins());
        GitRepo repository = GitRepo.copyOf(folder.resolve("shop"), Path.of("docs/example"));
        repository.commit(
                "Misspell a column",
                Map.of("models/marts/daily_revenue.sql", "select revenu from {{ ref('orders') }}"));
        ExtensionList.lookupSingleton(DbtInstallation.DescriptorImpl.class)
                .setInstallations(new DbtInstallation("empty", folder.toString(), null));
        tab = logIn("admin");
        page = tab.page();

        createsAndTestsTheProject(repository);
        addsTransformations();
        clock.set(slot.toString());
        showsThemOnTheDashboard();
        followsTheGraphToTheLog();
        savesAJobsForm();
        editsTheSchedule();
        removesATransformation();
        pausesResumesAndRunsFromARowsMenu();
        asksBeforeChangingTheRepository();
    }

    private void createsAndTestsTheProject(GitRepo repository) {
        Assertions.assertThat(tab.visit("view/all/newJob"))
                .as("an enforced policy")
                .contains("script-src");
        page.fill("#name", "shop");
        page.getByText("dbt project", new Page.GetByTextOptions().setExact(true))
                .click();
        page.click("#ok-button");
        page.fill("[name='_.url']", repository.url());
        page.selectOption("[name='_.installation']", "empty");
        saveAndTest();
        tab.button("Install dbt").click();
        assertThat(tab.button("Install and test")).isDisabled();
        tab.audit("project-install");
        tab.confirm("Close");
        assertThat(stage("dbt")).containsText("dbt was not found");
        tab.audit("project-test-failed");

        tab.button("Settings").click();
        page.selectOption("[name='_.installation']", "");
        page.fill("[name='_.connectors']", "zendesk: Support desk");
        saveAndTest();
        assertThat(stage("Repository")).containsText("Passed");
        assertThat(stage("Parse")).containsText(Pattern.compile("Waiting|Running"));
        assertThat(tab.content()).containsText("The connection works.");
        assertThat(stage("Warehouse")).containsText("shop.main");
        tab.audit("project-test-passed");
    }

    private void addsTransformations() {
        openTab("Lineage");
        assertThat(node("daily_revenue")).isVisible();
        openTab("Scheduled in Jenkins");
        assertThat(tab.content()).containsText("No transformations yet");
        tab.button("Add transformation").first().click();
        tab.field("Search models").fill("DAILY");
        assertThat(tab.region("Models").locator("label")).hasText(new String[] {"daily_revenue", "daily_tickets"});
        tab.field("daily_revenue").check();
        tab.field("daily_tickets").check();
        tab.field("Search models").fill("");
        assertThat(tab.dialog()).containsText("Hourly. Next slots:");
        tab.audit("project-add");
        tab.confirm("Add 2 transformations");
        assertThat(column("state")).hasText(new String[] {"Pending", "Pending"});
    }

    private void showsThemOnTheDashboard() throws Exception {
        api().finishedRuns("shop/daily_revenue", 1);
        api().finishedRuns("shop/daily_tickets", 1);
        assertThat(column("state")).hasText(new String[] {"Failed", "Succeeded"});
        assertThat(column("name")).hasText(new String[] {"daily_revenue", "daily_tickets"});
        assertThat(column("connectors")).hasText(new String[] {"2", "1"});
        assertThat(column("frequency").first()).containsText("Hourly");
        page.setViewportSize(1100, 900);
        assertThat(tab.button("Actions for shop/daily_revenue")).isInViewport();
        tab.audit("project-dashboard");
        tab.content().getByLabel(Pattern.compile("^Failed")).check();
        assertThat(column("name")).hasText(new String[] {"daily_revenue"});
    }

    private void followsTheGraphToTheLog() {
        tab.link("daily_revenue").click();
        assertThat(tab.region("Table of runs").locator("tbody tr")).containsText(Pattern.compile("failed.*Schedule"));
        assertThat(tab.content()).containsText("Next run");
        assertThat(node("daily_revenue")).isVisible();
        tab.audit("transformation-history");
        tab.link("All runs and actions").click();
        assertThat(tab.button("Rerun for this slot").first()).isVisible();
        page.goBack();

        node("daily_revenue").hover();
        page.locator(".dbt-hover").getByText("View Logs").click();
        assertThat(tab.region("Text of the log")).containsText("column \"revenu\"");
        assertThat(page).hasURL(Pattern.compile("log=model\\.\\w+\\.daily_revenue"));
    }

    private void savesAJobsForm() {
        tab.visit("job/shop/job/daily_revenue/configure");
        assertThat(page.locator("[name='_.url']")).isHidden();
        page.fill("[name='_.target']", "dev");
        page.click("button[name=Submit]");
        openTab("Details");
        assertThat(tab.region("Details")).containsText(Pattern.compile("--target dev.*Last edited byadmin"));
        assertThat(tab.content().locator(".dbt-schedule")).containsText("Hourly");
    }

    private void editsTheSchedule() throws Exception {
        tab.visit("dbt/");
        tab.link("Jobs").click();
        tab.button("Actions for shop/daily_tickets").click();
        tab.audit("jobs");
        tab.button("View schedule").click();
        tab.content().getByLabel("Frequency").selectOption("custom");
        tab.content().getByLabel("Cron lines").fill("61 6 * * *");
        assertThat(tab.region("Schedule")).containsText("the minute \"61\"");
        tab.content().getByLabel("Cron lines").fill("30 6 * * *");
        tab.content().getByLabel("Time zone").selectOption("Asia/Tokyo");
        assertThat(tab.region("Schedule").locator("tbody tr").last()).hasText(Pattern.compile("06:30.*03:15$"));
        tab.button("Save").click();
        assertThat(tab.content()).containsText("The schedule was saved.");
        Assertions.assertThat(api().get("jobs?job=shop/daily_tickets")
                        .at("/jobs/0/frequency")
                        .asText())
                .isEqualTo("Daily at 06:30");

        tab.content().getByRole(AriaRole.SWITCH).click();
        tab.confirm("Pause");
        assertThat(tab.content().getByRole(AriaRole.SWITCH)).hasText("Paused");
        tab.audit("transformation-schedule");
    }

    private void removesATransformation() {
        tab.content().getByRole(AriaRole.TAB).nth(1).press("ArrowRight");
        assertThat(tab.region("Details"))
                .containsText(Pattern.compile("Created byadmin.*Last edited byadmin.*of 1 successful run"));
        tab.audit("transformation-details");
        tab.button("Remove transformation").click();
        tab.audit("transformation-remove");
        tab.button("Remove").click();
        assertThat(column("name")).hasText(new String[] {"daily_revenue"});
    }

    private void pausesResumesAndRunsFromARowsMenu() {
        chooseInMenu("Pause");
        tab.confirm("Pause");
        assertThat(column("next")).hasText(new String[] {"Paused"});
        chooseInMenu("Resume");
        tab.confirm("Resume");
        assertThat(column("next")).not().hasText(new String[] {"Paused"});

        chooseInMenu("Run now");
        tab.follow(() -> tab.confirm("Run now")).awaitStatus("failed");
        tab.visit("job/shop/");
    }

    private void chooseInMenu(String action) {
        tab.content()
                .getByLabel(Pattern.compile("^Actions for .*daily_revenue"))
                .first()
                .click();
        tab.button(action).click();
    }

    private void asksBeforeChangingTheRepository() {
        tab.button("Settings").click();
        page.fill("[name='_.url']", folder.resolve("nothing").toUri().toString());
        // The form is there before the script that asks.
        page.waitForLoadState();
        page.click("button[name=Submit]");
        page.locator("dialog[open]").getByText("Change and pause").click();
        assertThat(stage("Repository")).containsText("There is no Git repository");
        openTab("Scheduled in Jenkins");
        assertThat(column("next")).hasText(new String[] {"Paused"});
    }

    private void saveAndTest() {
        page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName("Save & Test"))
                .click();
    }

    private void openTab(String name) {
        tab.content()
                .getByRole(AriaRole.TAB, new Locator.GetByRoleOptions().setName(name))
                .click();
    }

    private Locator stage(String name) {
        return tab.region("Save & Test").getByLabel(name, new Locator.GetByLabelOptions().setExact(true));
    }

    private Locator node(String model) {
        return tab.content().locator("[data-node$='." + model + "']");
    }

    private Locator column(String name) {
        return tab.content().locator(".dbt-dashboard td.dbt-col-" + name);
    }
}
