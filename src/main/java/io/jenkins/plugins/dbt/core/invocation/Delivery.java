package io.jenkins.plugins.dbt.core.invocation;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.harvest.Harvest;
import io.jenkins.plugins.dbt.core.harvest.PackManifest;
import io.jenkins.plugins.dbt.core.harvest.StoredManifest;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** Brings the artifacts of one invocation from its host to the observer. */
record Delivery(HostLink link, Observer observer, List<String> secrets) {

    /** @param harvest from {@link Collect}, which leaves the manifest to be copied here */
    void deliver(Harvest harvest, Subcommand subcommand) throws IOException {
        for (Artifact artifact : harvest.kept()) {
            try (OutputStream out = artifact == Artifact.MANIFEST
                    ? packManifest(harvest, subcommand)
                    : observer.artifact(artifact.fileName())) {
                link.copy(harvest.copyOf(artifact), out);
            }
        }
    }

    /** Returns where the copy belongs. */
    private OutputStream packManifest(Harvest harvest, Subcommand subcommand) throws IOException {
        String name = Artifact.MANIFEST.fileName();
        // Each subcommand compiles other nodes, so each has a base of its own.
        String memory = "%s/../manifest-%s.index"
                .formatted(harvest.copies(), subcommand.name().toLowerCase(Locale.ROOT));
        PackManifest pack = new PackManifest(
                harvest.target() + "/" + name,
                harvest.copyOf(Artifact.MANIFEST),
                memory,
                observer.place(),
                secrets,
                false);
        StoredManifest base = link.call(pack).base();
        if (base != null) {
            if (observer.holdsManifest(base)) {
                return observer.manifestDifference();
            }
            link.call(pack.asWhole());
        }
        return observer.artifact(name);
    }
}
