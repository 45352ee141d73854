package io.jenkins.plugins.dbt.core.harvest;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.artifact.Metadata;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Results;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a target folder held for one invocation.
 *
 * @param results of run_results.json and then sources.json, as far as they were there
 * @param hooks the ids of the project's hooks
 * @param selectors the selection methods that each named selector uses
 * @param kept the artifacts whose masked and gzipped copies go to {@code copies}
 * @param notes for the console, about files that were passed over
 */
public record Harvest(
        String target,
        String copies,
        List<Results> results,
        @CheckForNull Metadata manifest,
        @CheckForNull String graphHash,
        List<String> hooks,
        Map<String, List<String>> selectors,
        List<Artifact> kept,
        List<String> notes)
        implements Serializable {

    public Harvest {
        results = List.copyOf(results);
        hooks = List.copyOf(hooks);
        selectors = Map.copyOf(selectors);
        kept = List.copyOf(kept);
        notes = List.copyOf(notes);
    }

    private record ReadGraph(String target, List<String> secrets) implements HostTask<Graph> {
        @Override
        public Graph run() throws IOException {
            Path file = Path.of(target, Artifact.MANIFEST.fileName());
            return Graph.of(Manifest.read(file, new Masker(secrets), Set.of()));
        }
    }

    public List<NodeResult> nodes() {
        return results.stream().flatMap(file -> file.nodes().stream()).toList();
    }

    /** Of the results, or failing those of the manifest. */
    public Optional<Metadata> metadata() {
        return results.stream().map(Results::metadata).findFirst().or(() -> Optional.ofNullable(manifest));
    }

    public List<String> artifactNames() {
        return kept.stream().map(Artifact::fileName).toList();
    }

    /** Whether the graph has to travel, which it seldom does: it changes only with the project. */
    public boolean hasNewGraph(Predicate<String> known) {
        return graphHash != null && !known.test(graphHash);
    }

    public HostTask<Graph> readGraph(List<String> secrets) {
        return new ReadGraph(target, secrets);
    }

    public String copyOf(Artifact artifact) {
        return copies + "/" + artifact.fileName() + ".gz";
    }
}
