package io.jenkins.plugins.dbt.testing;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;

/** The lineage on any page. Nodes are named by the short ids of {@link Graphs}. */
public final class LineageCard {
    private final Tab tab;

    public LineageCard(Tab tab) {
        this.tab = tab;
    }

    public Locator card() {
        return tab.region("Lineage");
    }

    public Locator node(String shortId) {
        return card().locator("[data-node='" + Graphs.id(shortId) + "']");
    }

    /** By column, and in each from the top. */
    public Locator names() {
        return card().locator(".dbt-node__name");
    }

    /** Those that are blue. */
    public Locator markedNames() {
        return card().locator(".dbt-node[data-marked=true] .dbt-node__name");
    }

    /** Hovers over a node, and gives the card that describes it. */
    public Locator hover(String shortId) {
        tab.page().mouse().move(0, 0);
        node(shortId).hover();
        return card().locator(".dbt-hover");
    }

    public Locator panel() {
        return tab.region("Selected node");
    }

    public Locator footer() {
        return card().locator(".dbt-lineage__footer");
    }

    public Locator frame() {
        return Tab.byRole(card(), AriaRole.GROUP, "Lineage graph");
    }

    public Locator control(String label) {
        return card().getByLabel(label, new Locator.GetByLabelOptions().setExact(true))
                .first();
    }
}
