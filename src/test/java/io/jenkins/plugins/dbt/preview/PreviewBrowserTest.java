package io.jenkins.plugins.dbt.preview;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import io.jenkins.plugins.dbt.testing.Chromium;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.RunPage;
import io.jenkins.plugins.dbt.testing.RunsPage;
import io.jenkins.plugins.dbt.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PreviewBrowserTest {
    @RegisterExtension
    static final Chromium CHROMIUM = new Chromium();

    @Test
    void runsAJobFromTheListWithoutJenkins(@TempDir Path home, @TempDir Path project) throws IOException {
        RealDbt.project(project, Map.of("models/orders.sql", "select 1 as id"));
        Tab tab;
        try (PreviewHost host = new PreviewHost(home, project, 0)) {
            host.addJob("shop", null, "dbt build");
            tab = CHROMIUM.open(host.root());
            RunsPage list = tab.runs("dbt/");
            tab.button("Run now").click();
            RunPage run = tab.follow(() -> tab.confirm("Run now")).awaitStatus("success");
            long id = run.id();
            assertThat(run.node("orders")).containsText("success");
            assertThat(run.log()).containsText("Done. PASS=1");
            tab.audit("preview-run");

            tab.link("All runs").click();
            list.assertLists(id);
            tab.audit("preview-list");
        }
        assertThat(tab.content()).containsText("Lost the connection to Jenkins.");
    }
}
