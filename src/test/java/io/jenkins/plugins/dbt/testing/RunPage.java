package io.jenkins.plugins.dbt.testing;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;

/** A run's page. */
public final class RunPage {
    private final Tab tab;

    RunPage(Tab tab) {
        this.tab = tab;
    }

    public long id() {
        return Long.parseLong(tab.content().getAttribute("data-run"));
    }

    public RunPage awaitStatus(String status) {
        assertThat(tab.content().locator(".dbt-run-title .dbt-status")).hasText(status);
        return this;
    }

    /** The value beside a label, among the run's details and times. */
    public Locator fact(String label) {
        return valueOf(tab.content().locator(".dbt-run__facts"), label);
    }

    /** The value beside a label in the open dialog. */
    public Locator dialogFact(String label) {
        return valueOf(tab.dialog(), label);
    }

    private static Locator valueOf(Locator within, String label) {
        return within.locator("dt:text-is('" + label + "') + dd");
    }

    /** What the page says first: the error, the reason or the progress. */
    public Locator state() {
        return tab.content().locator(".dbt-run__top");
    }

    public Locator nodeNames() {
        return nodes().locator(".dbt-row-link");
    }

    public Locator node(String name) {
        return nodes().locator("tr:has(.dbt-row-link:text-is('" + name + "'))");
    }

    public void sortNodesBy(String header) {
        Tab.byRole(nodes().locator("thead"), AriaRole.BUTTON, header).click();
    }

    private Locator nodes() {
        return tab.region("Table of node results");
    }

    public Locator log() {
        return tab.region("Text of the log");
    }

    /** The names of the timeline's rows. */
    public Locator lanes() {
        return tab.region("Timeline").locator(".dbt-lane__name");
    }
}
