package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.harvest.StoredManifest;
import io.jenkins.plugins.dbt.core.process.StopMode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Follows an invocation. It is called on the invoking thread, and all text that it gets is masked. */
public interface Observer {

    /** Packages are in place, and dbt's own process is about to be launched. */
    default void started() {}

    /** Which of the nodes that the request calls done are selected by the command, and so are left out. */
    default void leftOut(List<String> ids) {}

    /** Whole lines of dbt's usual output, each with its line end. */
    default void console(String text) {}

    /**
     * Something changed while dbt runs.
     *
     * @param changed the nodes that started or finished since the last call
     * @param totalNodes how many nodes dbt selected, once it has said so
     */
    default void progress(
            List<NodeResult> changed, @CheckForNull Integer totalNodes, @CheckForNull Long peakMemoryBytes) {}

    /** dbt's process ended, and its artifacts are yet to be read. Called only after {@link #started}. */
    default void finished() {}

    /** dbt's own id of the invocation, by which {@link Recorder} would know its artifacts. Not called without any. */
    default void identified(String dbtInvocationId) {}

    /** Whether the graph with this hash is stored already, and need not be sent. */
    default boolean knowsGraph(String hash) {
        return false;
    }

    /** Where to keep an artifact such as {@code manifest.json}. The caller writes it gzipped and closes the stream. */
    default OutputStream artifact(String name) throws IOException {
        return OutputStream.nullOutputStream();
    }

    /** Where this invocation's artifacts are kept, so that the host can refer to its manifest later; or null. */
    @CheckForNull
    default StoredManifest.Place place() {
        return null;
    }

    /** Whether this job has that manifest. If so, it is kept for as long as this invocation is. */
    default boolean holdsManifest(StoredManifest base) throws IOException {
        return false;
    }

    /** Like {@link #artifact}, for the manifest as its difference from the one that {@link #holdsManifest}. */
    default OutputStream manifestDifference() throws IOException {
        return OutputStream.nullOutputStream();
    }

    /** Asked each time the invoking thread is interrupted. */
    default StopMode stopMode() {
        return StopMode.GRACEFUL;
    }
}
