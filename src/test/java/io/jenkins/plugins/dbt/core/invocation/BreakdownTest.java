package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.process.Poll;
import io.jenkins.plugins.dbt.testing.LocalHost;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Invocations that cannot go on, with a script in the place of dbt. */
@Tag("slow")
class BreakdownTest {
    @TempDir
    Path root;

    /** Over TCP or SSH nothing else would end the wait, as the connection to a frozen process stays open. */
    @Test
    void aCallThatIsNeverAnsweredEndsOnceTheHostRefusesNewOnes() throws IOException {
        Bench bench = Bench.scripted(root, "exit 0");
        AtomicBoolean givenUp = new AtomicBoolean();
        CountDownLatch thaw = new CountDownLatch(1);
        bench.host = new LocalHost() {
            @Override
            public <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException {
                if (givenUp.get()) {
                    throw new IOException("The channel is closing down");
                } else if (task instanceof Poll) {
                    givenUp.set(true);
                    thaw.await();
                    throw new IOException("The test is over");
                }
                return super.call(task);
            }
        };

        try {
            assertThatThrownBy(bench.start("run")::result).cause().hasMessage("The channel is closing down");
        } finally {
            thaw.countDown();
        }
    }

    @Test
    void aProcessThatReportsNodesWithoutEndIsStopped() throws IOException {
        Bench bench = Bench.scripted(root, """
                while [ "$1" != --log-path ]; do shift; done
                event='{"info": {"name": "NodeStart"}, "data": {"node_info": {"unique_id": "model.shop.m&"}}}'
                seq 200001 | sed "s/.*/$event/" >"$2/dbt.log"
                sleep 300""");

        assertThat(bench.invoke("run").error()).contains("more than 200,000 nodes");
        assertThat(bench.scratchFiles()).isEmpty();
    }
}
