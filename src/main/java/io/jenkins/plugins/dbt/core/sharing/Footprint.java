package io.jenkins.plugins.dbt.core.sharing;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/**
 * The models that a run in a dbt project may build.
 *
 * @param models null while they are not known, when it may be any
 */
public record Footprint(long projectId, @CheckForNull Set<String> models) {
    public Footprint {
        models = models == null ? null : Set.copyOf(models);
    }

    /** Why a run with this footprint cannot go beside another. It names no job, as its reader may not know of it. */
    Optional<String> clashWith(Footprint other, long otherRunId) {
        Set<String> theirs = other.models;
        if (projectId != other.projectId) {
            return Optional.empty();
        }
        if (models == null || theirs == null) {
            return Optional.of(Texts.text("sharing.waiting.unknownModels", otherRunId));
        }
        return models.stream()
                .filter(theirs::contains)
                .min(Comparator.naturalOrder())
                .map(id -> Texts.text("sharing.waiting.sharedModel", otherRunId, NodeIds.name(id)));
    }
}
