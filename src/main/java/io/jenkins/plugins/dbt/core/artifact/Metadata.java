package io.jenkins.plugins.dbt.core.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.Serializable;
import java.time.Instant;

/**
 * What every artifact says about the invocation that wrote it.
 *
 * @param startedAt known from dbt 1.10
 */
public record Metadata(
        @CheckForNull String invocationId,
        @CheckForNull String dbtVersion,
        @CheckForNull Instant startedAt,
        @CheckForNull Instant generatedAt)
        implements Serializable {

    static Metadata of(JsonNode json) {
        return new Metadata(
                json.path("invocation_id").textValue(),
                json.path("dbt_version").textValue(),
                Values.instant(json.path("invocation_started_at")),
                Values.instant(json.path("generated_at")));
    }
}
