package io.jenkins.plugins.dbt.core.engine;

import static io.jenkins.plugins.dbt.core.engine.Rig.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetentionTest extends WithRig {
    private static final List<String> MANIFEST = List.of("manifest.json");

    private int slots;

    /** Each has a later slot than the one before, and all end at the same moment. */
    private List<Long> add(long job, int count, RunStatus status, List<String> artifacts) {
        Ledger ledger = rig().ledger();
        InvocationResult result = Rig.successWith(artifacts);
        List<Long> ids = new ArrayList<>();
        ledger.change(() -> {
            for (int i = 0; i < count; i++) {
                Window window = new Window(null, at("00:00").plusSeconds(slots++));
                long id = ledger.runs()
                        .enqueue(NewRun.of(ledger.jobs().get(job), RunTrigger.BACKFILL, "me", window), rig().now());
                ledger.runs().start(id, (int) id, Map.of(), rig().now());
                ledger.invocations()
                        .close(ledger.invocations().open(id, "task", "dbt run").id(), result);
                ledger.runs().finish(id, status, null, rig().now());
                ids.add(id);
            }
        });
        return ids;
    }

    @Test
    void theLastSuccessAndTheLastManifestStayHoweverFarBackTheyAre() {
        long job = rig().job("a", null);
        List<Long> kept =
                new ArrayList<>(add(job, 3, RunStatus.SUCCESS, MANIFEST).subList(2, 3));
        kept.add(add(job, 450, RunStatus.SUCCESS, List.of()).get(449));
        List<Long> forever = add(job, 450, RunStatus.FAILED, MANIFEST).subList(10, 130);
        forever.forEach(rig()::keepForever);
        kept.addAll(forever);
        rig().jumpTo("05:00");

        assertThat(engine().retention().removeOlderThan(Duration.ofHours(1))).isEqualTo(903 - kept.size());
        assertThat(rig().runs()).extracting(Run::id).isEqualTo(kept);
    }

    @Test
    void allUnusedGraphsGo() {
        List<String> hashes = IntStream.range(0, 12).mapToObj(Integer::toString).toList();
        hashes.forEach(hash -> rig().ledger().graphs().add(hash, new Graph(List.of())));

        engine().retention().removeOlderThan(Duration.ofHours(1));

        assertThat(hashes).noneMatch(rig().ledger().graphs()::has);
    }
}
