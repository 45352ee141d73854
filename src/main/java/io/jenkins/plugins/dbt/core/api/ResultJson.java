package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.lineage.Health;
import io.jenkins.plugins.dbt.core.lineage.Latest;
import java.util.Locale;

/** What became of a node in one run, as the lineage shows it. */
record ResultJson(@JsonUnwrapped Latest result, String outcome) {

    static ResultJson of(Latest result) {
        return new ResultJson(result, result.outcome().name().toLowerCase(Locale.ROOT));
    }

    @CheckForNull
    static ResultJson of(Health health, String id) {
        return health.result(id).map(ResultJson::of).orElse(null);
    }
}
