package io.jenkins.plugins.dbt.core.artifact;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import java.io.Serializable;
import java.time.Instant;

/**
 * What became of one node in one invocation. The ledger stores this as JSON, so the components keep their names.
 *
 * @param id dbt's unique id, such as {@code model.shop.orders}
 * @param status dbt's own word for it, or {@link #INTERRUPTED}
 * @param rowsAffected null when the adapter did not say
 * @param failures the rows that failed a test
 * @param compiledSql only of a node that failed
 */
public record NodeResult(
        String id,
        String status,
        @CheckForNull Instant startedAt,
        @CheckForNull Long durationMs,
        @CheckForNull Long rowsAffected,
        @CheckForNull Long failures,
        @CheckForNull String thread,
        @CheckForNull String message,
        @CheckForNull String compiledSql)
        implements Serializable {

    /** The status of a node that dbt started and never reported on. */
    public static final String INTERRUPTED = "interrupted";

    public Outcome outcome() {
        return Outcome.of(status);
    }

    /** dbt's resource type: {@code model}, {@code test}, {@code unit_test}, {@code operation} for a hook, and so on. */
    public String type() {
        return NodeIds.type(id);
    }

    /** The id without its type, its package and the checksum of a generic test. */
    public String name() {
        return NodeIds.name(id);
    }

    /** This result once its dbt process is gone: a node that was running is {@link #INTERRUPTED}. */
    public NodeResult abandoned() {
        if (outcome() != Outcome.RUNNING) {
            return this;
        }
        return new NodeResult(
                id, INTERRUPTED, startedAt, null, null, null, thread, Texts.text("artifact.node.abandoned"), null);
    }

    public NodeResult failedWith(String cause) {
        return new NodeResult(id, "error", startedAt, durationMs, null, null, thread, cause, compiledSql);
    }

    /** This result, with the start and duration of an earlier report on the same node where it has none itself. */
    public NodeResult timedLike(NodeResult earlier) {
        if (outcome() == Outcome.SKIPPED) {
            return this;
        }
        Instant start = startedAt == null ? earlier.startedAt : startedAt;
        Long duration = durationMs == null ? earlier.durationMs : durationMs;
        return new NodeResult(id, status, start, duration, rowsAffected, failures, thread, message, compiledSql);
    }

    NodeResult withSql(@CheckForNull String sql) {
        return new NodeResult(id, status, startedAt, durationMs, rowsAffected, failures, thread, message, sql);
    }
}
