package io.jenkins.plugins.dbt.core.harvest;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.artifact.Metadata;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.artifact.Results;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the artifacts in a target folder and makes the copies that are kept. Used on the host, once. */
public final class Harvester {
    private final Path target;
    private final Masker masker;
    private final Predicate<Metadata> wanted;
    private final List<Results> results = new ArrayList<>();
    private final List<Artifact> kept = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private Optional<Manifest> manifest = Optional.empty();

    /** Artifacts whose metadata is not {@code wanted} are passed over. */
    public Harvester(Path target, List<String> secrets, Predicate<Metadata> wanted) {
        this.target = target;
        this.masker = new Masker(secrets);
        this.wanted = wanted;
    }

    /** Results come before the manifest, in which the SQL of failed nodes is looked up. */
    public void read(Artifact artifact) throws IOException {
        Path file = target.resolve(artifact.fileName());
        switch (artifact) {
            case RUN_RESULTS, SOURCES -> {
                Results read = Results.read(artifact, file, masker);
                if (keep(artifact, read.metadata())) {
                    results.add(read);
                }
            }
            case MANIFEST -> {
                Manifest read = Manifest.read(file, masker, failedWithoutSql());
                if (keep(artifact, read.metadata())) {
                    manifest = Optional.of(read);
                }
            }
            default -> keep(artifact, artifact.metadata(file));
        }
    }

    public void note(String text) {
        notes.add(masker.mask(text));
    }

    /** @param toCopy which of the kept artifacts get their copy now */
    public Harvest finish(Path copies, Predicate<Artifact> toCopy) throws IOException {
        Map<String, String> sql = manifest.map(Manifest::compiledSql).orElse(Map.of());
        Set<String> ephemeral = resources()
                .filter(it -> "ephemeral".equals(it.materialization()))
                .map(Manifest.Resource::id)
                .collect(Collectors.toSet());
        Harvest harvest = new Harvest(
                target.toString(),
                copies.toString(),
                results.stream()
                        .map(file -> file.withSql(sql).withoutSkipped(ephemeral))
                        .toList(),
                manifest.map(Manifest::metadata).orElse(null),
                manifest.map(Graph::of).map(Graph::hash).orElse(null),
                resources().map(Manifest.Resource::id).filter(NodeIds::isHook).toList(),
                manifest.map(Manifest::selectors).orElse(Map.of()),
                kept,
                notes);
        for (Artifact artifact : kept) {
            if (toCopy.test(artifact)) {
                try (OutputStream out = Copies.gzipTo(Path.of(harvest.copyOf(artifact)))) {
                    Copies.mask(target.resolve(artifact.fileName()), masker, out);
                }
            }
        }
        return harvest;
    }

    private Stream<Manifest.Resource> resources() {
        return manifest.stream().flatMap(it -> it.resources().stream());
    }

    private boolean keep(Artifact artifact, Metadata metadata) {
        return wanted.test(metadata) && kept.add(artifact);
    }

    private Set<String> failedWithoutSql() {
        return results.stream()
                .flatMap(file -> file.nodes().stream())
                .filter(node -> node.outcome() == Outcome.ERROR)
                .limit(Results.MAX_NODES_WITH_SQL)
                .filter(node -> node.compiledSql() == null)
                .map(NodeResult::id)
                .collect(Collectors.toSet());
    }
}
