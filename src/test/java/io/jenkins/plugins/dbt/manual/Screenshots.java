package io.jenkins.plugins.dbt.manual;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ScreenshotAnimations;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.Chromium;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.LineageCard;
import io.jenkins.plugins.dbt.testing.Tab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives a fresh demo some runs, of which one fails, and takes the pictures. */
class Screenshots {
    @RegisterExtension
    static final Chromium CHROMIUM = new Chromium();

    private static final String JOB = "shop/daily_revenue";
    private static final String MODEL = "models/marts/customers.sql";
    private static final int WIDTH = 1360;
    private static final int HEIGHT = 900;
    private static final int GRAPH_HEIGHT = 640;
    private static final int MARGIN = 12;

    private final String root = System.getProperty("demo.url");
    private final ApiClient api = new ApiClient(root);
    private final GitRepo repository = GitRepo.at(Path.of(System.getProperty("demo.home"), "shop"));

    @Test
    void take() throws Exception {
        // So that a slow machine gets the same pictures as a quick one.
        List<String> jobs = ApiClient.column(api.get("jobs").get("jobs"), "name");
        post("jobs/pause", jobs);
        awaitIdle();
        post("runs", List.of("shop/customers", "shop/daily_tickets"));
        Instant now = Instant.now();
        String from = now.minus(Duration.ofMinutes(20)).toString();
        api.post("backfills", Map.of("job", JOB, "from", from, "to", now.toString()));
        awaitIdle();

        String model = Files.readString(repository.folder().resolve(MODEL));
        repository.commit("Rename a column", Map.of(MODEL, model.replace("sum(revenue_cents)", "sum(revenue)")));
        long failure = api.runNow(JOB);
        awaitIdle();
        repository.git("revert", "--no-edit", "HEAD");

        Tab tab = CHROMIUM.open(root);
        tab.page().setViewportSize(WIDTH, HEIGHT);
        failure(tab, failure);
        lineage(tab);
        post("jobs/resume", jobs);
        project(tab);
        runs(tab);
    }

    private void post(String path, List<String> jobs) throws Exception {
        for (String job : jobs) {
            api.post(path, Map.of("job", job));
        }
    }

    /** The limit on a wait starts anew with each run that ends. */
    private void awaitIdle() throws Exception {
        int left = unfinished();
        while (left > 0) {
            int before = left;
            left = Eventually.get("the end of a run", this::unfinished, count -> count != before);
        }
    }

    private int unfinished() throws Exception {
        return api.get("runs?status=queued,running").get("runs").size();
    }

    private static void failure(Tab tab, long id) {
        tab.run(id).awaitStatus("failed");
        assertThat(tab.region("What failed")).isVisible();
        // The picture's edge would cut through the cards below that of the time.
        tab.content().locator(".dbt-phases ~ *").evaluateAll("cards => cards.forEach(card => card.remove())");
        save(tab, "failure", tab.content(), tab.region("Commits since the last success"), tab.region("Time"));
    }

    private static void lineage(Tab tab) {
        LineageCard lineage = new LineageCard(tab);
        tab.page().setViewportSize(WIDTH, GRAPH_HEIGHT);
        tab.visit("job/shop/?tab=lineage");
        tab.button("Expand to the full window").click();
        assertThat(lineage.card()).containsText("Now stale");
        tab.button("Fit the graph").click();
        save(tab, "lineage", tab.dialog(), tab.dialog());
        tab.page().setViewportSize(WIDTH, HEIGHT);
    }

    private static void project(Tab tab) {
        tab.visit("job/shop/");
        assertThat(tab.link("daily_revenue")).isVisible();
        save(tab, "project", tab.content(), tab.content());
    }

    private static void runs(Tab tab) {
        assertThat(tab.runs("dbt/?range=1h").statuses().getByText("success").first())
                .isVisible();
        showWholeRows(tab);
        save(tab, "runs", tab.page().locator("body"), tab.region("Timeline"));
    }

    /** The list opens on half a row, to show that it scrolls, and ends wherever the window's height puts it. */
    private static void showWholeRows(Tab tab) {
        Locator list = tab.region("Table of runs");
        double row = list.locator("tr[data-key]").first().boundingBox().height;
        double body = list.boundingBox().height - list.locator("thead").boundingBox().height;
        tab.page().setViewportSize(WIDTH, HEIGHT - (int) (body % row));
        list.evaluate("(list, row) => list.scrollTop = Math.ceil(list.scrollTop / row) * row", row);
    }

    /** The picture has the top and the width of {@code from}, and ends below all of {@code to}. */
    private static void save(Tab tab, String name, Locator from, Locator... to) {
        tab.page().mouse().move(0, 0);
        BoundingBox first = from.boundingBox();
        double bottom = Stream.of(to)
                .map(Locator::boundingBox)
                .mapToDouble(box -> box.y + box.height)
                .max()
                .orElseThrow();
        double top = first.y - MARGIN;
        tab.page()
                .screenshot(new Page.ScreenshotOptions()
                        .setPath(Path.of("docs/images", name + ".png"))
                        .setAnimations(ScreenshotAnimations.DISABLED)
                        .setFullPage(true)
                        .setClip(first.x - MARGIN, top, first.width + 2 * MARGIN, bottom + MARGIN - top));
    }
}
