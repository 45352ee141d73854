package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.artifact.Metadata;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Results;
import io.jenkins.plugins.dbt.core.command.ShellWords;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.harvest.Harvest;
import io.jenkins.plugins.dbt.core.harvest.Harvester;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Records an invocation that something else made, from the artifacts that it left. */
public final class Recorder {
    private static final List<Artifact> READ = List.of(Artifact.RUN_RESULTS, Artifact.SOURCES, Artifact.MANIFEST);

    private Recorder() {}

    /**
     * Reads whichever of run_results.json, sources.json and manifest.json are in the folder.
     *
     * @param notBefore a file that was last written before this is a leftover: it is passed over if there are newer
     *     results, and refused if not
     * @return an invocation for each that left results, oldest first; or else the one that left the manifest
     * @throws BadInputException if there is nothing to record, or a file is cut off or foreign
     */
    public static List<Recorded> record(
            Host host, String targetDir, Instant notBefore, List<String> secrets, Observer observer)
            throws IOException, InterruptedException {
        Harvest harvest = host.call(new Read(targetDir, notBefore, List.copyOf(secrets)));
        try {
            harvest.notes().forEach(note -> observer.console(note + "\n"));
            for (Artifact artifact : harvest.kept()) {
                try (OutputStream out = observer.artifact(artifact.fileName())) {
                    host.copy(harvest.copyOf(artifact), out);
                }
            }
            Graph graph = harvest.hasNewGraph(observer::knowsGraph)
                    ? host.call(harvest.readGraph(List.copyOf(secrets)))
                    : null;
            Collection<List<Results>> byInvocation = harvest.results().stream()
                    .collect(Collectors.groupingBy(
                            file -> String.valueOf(file.metadata().invocationId())))
                    .values();
            return (byInvocation.isEmpty() ? Stream.of(List.<Results>of()) : byInvocation.stream())
                    .map(results -> describe(harvest, results, graph))
                    .sorted(Comparator.comparing(Recorded::startedAt))
                    .toList();
        } finally {
            host.call(new Delete(harvest.copies()));
        }
    }

    private static Recorded describe(Harvest harvest, List<Results> results, @CheckForNull Graph graph) {
        // The results were read, and so are kept, before the manifest.
        List<String> artifacts = new ArrayList<>(harvest.artifactNames());
        harvest.results().stream()
                .filter(file -> !results.contains(file))
                .forEach(file -> artifacts.remove(
                        harvest.artifactNames().get(harvest.results().indexOf(file))));
        Optional<Results> main = results.stream().findFirst();
        Metadata metadata = main.map(Results::metadata).or(harvest::metadata).orElseThrow();
        String id = metadata.invocationId();
        Instant written = metadata.generatedAt();
        if (id == null || written == null) {
            throw new BadInputException(Texts.text("invocation.record.anonymous", artifacts.get(0), harvest.target()));
        }
        List<NodeResult> nodes =
                results.stream().flatMap(file -> file.nodes().stream()).toList();
        Optional<String> error = Verdict.ofNodes(nodes);
        InvocationResult result = new InvocationResult(
                error.isPresent() ? Status.FAILED : Status.SUCCESS,
                null,
                error.orElse(null),
                nodes.stream().map(NodeResult::abandoned).toList(),
                results.stream().anyMatch(Recorder::isBuilt),
                metadata.dbtVersion(),
                null,
                MemoryProfile.EMPTY,
                harvest.graphHash(),
                graph,
                artifacts);
        String command = main.map(file -> file.subcommand() + " " + ShellWords.join(file.selection()))
                .orElse("parse");
        return new Recorded(
                id,
                ("dbt " + command).strip(),
                results.stream()
                        .flatMap(Recorder::moments)
                        .min(Instant::compareTo)
                        .or(() -> Optional.ofNullable(metadata.startedAt()))
                        .orElse(written),
                results.stream()
                        .flatMap(Recorder::moments)
                        .max(Instant::compareTo)
                        .orElse(written),
                result);
    }

    private static boolean isBuilt(Results results) {
        return Subcommand.named(results.subcommand()).map(Subcommand::builds).orElse(true);
    }

    /** When the invocation began and ended. Before dbt 1.10 the beginning has to be worked out. */
    private static Stream<Instant> moments(Results results) {
        Instant start = results.metadata().startedAt();
        Instant end = results.metadata().generatedAt();
        return end == null
                ? Stream.empty()
                : Stream.of(start == null ? end.minusMillis(results.elapsedMs()) : start, end);
    }

    private record Read(String targetDir, Instant notBefore, List<String> secrets) implements HostTask<Harvest> {
        @Override
        public Harvest run() throws IOException {
            Harvester harvester = new Harvester(Path.of(targetDir), secrets, metadata -> true);
            List<Artifact> fresh = new ArrayList<>();
            List<Path> stale = new ArrayList<>();
            for (Artifact artifact : READ) {
                Path file = Path.of(targetDir, artifact.fileName());
                if (!Files.isRegularFile(file)) {
                    continue;
                }
                // Some file systems keep whole seconds.
                if (Files.getLastModifiedTime(file).toInstant().isBefore(notBefore.truncatedTo(ChronoUnit.SECONDS))) {
                    stale.add(file);
                } else {
                    fresh.add(artifact);
                }
            }
            if (!stale.isEmpty() && fresh.stream().allMatch(Artifact.MANIFEST::equals)) {
                throw new BadInputException(Texts.text("invocation.record.onlyStale", stale.get(0)));
            } else if (fresh.isEmpty()) {
                throw new BadInputException(Texts.text("invocation.record.nothing", targetDir));
            }
            stale.forEach(file -> harvester.note(Texts.text("invocation.record.stale", file)));
            for (Artifact artifact : fresh) {
                harvester.read(artifact);
            }
            Path copies = Files.createTempDirectory("dbt-artifacts");
            try {
                return harvester.finish(copies, artifact -> true);
            } catch (IOException | RuntimeException e) {
                Folders.delete(copies);
                throw e;
            }
        }
    }

    private record Delete(String folder) implements HostTask<Boolean> {
        @Override
        public Boolean run() throws IOException {
            Folders.delete(Path.of(folder));
            return true;
        }
    }
}
