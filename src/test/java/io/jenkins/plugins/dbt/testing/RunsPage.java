package io.jenkins.plugins.dbt.testing;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.util.stream.LongStream;

/** The list of runs, at {@code /dbt/} or on a job's page. */
public final class RunsPage {
    private final Tab tab;

    RunsPage(Tab tab) {
        this.tab = tab;
    }

    public Locator table() {
        return tab.region("Table of runs");
    }

    public Locator row(long id) {
        return table().locator("tr[data-key='" + id + "']");
    }

    /** The rendered cells of a column, which is named as in the API's {@code sort}. */
    public Locator column(String name) {
        return table().locator("td.dbt-col-" + name);
    }

    public Locator cell(long id, String column) {
        return row(id).locator(".dbt-col-" + column);
    }

    public Locator statuses() {
        return column("status").locator(".dbt-status");
    }

    /** The number of the first rendered run that has this text in its row. */
    public long idOf(String text) {
        Locator rows = table().locator("tr[data-key]").filter(new Locator.FilterOptions().setHasText(text));
        return Long.parseLong(rows.first().getAttribute("data-key"));
    }

    /** Waits until exactly these runs are listed, in this order. */
    public void assertLists(long... ids) {
        assertThat(column("id"))
                .hasText(LongStream.of(ids).mapToObj(id -> "#" + id).toArray(String[]::new));
    }

    /** The bar above the table, with the count of runs or the selection. */
    public Locator summary() {
        return tab.content().locator(".dbt-selection__count");
    }

    public Locator checkbox(String name) {
        return Tab.byRole(tab.content(), AriaRole.CHECKBOX, name);
    }

    public Locator checkbox(long id) {
        return checkbox("Select run #" + id);
    }

    public void select(long... ids) {
        LongStream.of(ids).forEach(id -> checkbox(id).check());
    }

    public void sortBy(String header) {
        Tab.byRole(table().locator("thead"), AriaRole.BUTTON, header).click();
    }

    public Locator search() {
        return tab.content().getByLabel("Search runs");
    }

    public Locator jobFilter() {
        return tab.content().getByLabel("Filter by job");
    }

    public Locator rerunIcon(long id) {
        return Tab.byRole(row(id), AriaRole.BUTTON, "Rerun for this slot");
    }

    /** A run's bar or patch in the timeline under the list. */
    public Locator mark(long id) {
        return tab.region("Timeline").locator("[aria-hidden] a[href$='/runs/" + id + "']");
    }

    public RunPage open(long id) {
        return tab.follow(() -> cell(id, "duration").click());
    }
}
