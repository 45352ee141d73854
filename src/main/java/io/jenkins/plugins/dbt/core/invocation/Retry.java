package io.jenkins.plugins.dbt.core.invocation;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Narrows a command to the nodes that are not done yet.
 *
 * <p>{@code dbt retry} cannot do that: it needs the old target folder, and knows nothing of nodes that never started.
 * So {@code dbt ls} says what the command selects, and the rest is written as a run_results.json for dbt's
 * {@code result} method to select from. That method goes by unique id, so it is exact and has no limit of length.
 */
final class Retry {
    private static final String FOLDER = "retry";

    private Retry() {}

    /** The command that prints the selection. */
    static DbtCommand listing(DbtCommand command) {
        Set<String> flags = new HashSet<>(Flags.SELECTION);
        flags.addAll(Flags.CONTEXT);
        flags.addAll(Set.of(Flags.STATE, Flags.INDIRECT_SELECTION, "--no-partial-parse", "--no-version-check"));
        return command.as(Subcommand.LIST, flags)
                .withArguments(
                        List.of("--quiet", "--log-format", "text", "--output", "json", "--output-keys", "unique_id"));
    }

    /** The command for the remaining nodes. A state that it had serves for deferral from now on. */
    static DbtCommand narrow(DbtCommand placed, Site site, Map<String, String> env) {
        String state = placed.value(Flags.STATE).orElse(Flags.fromEnvironment(Flags.STATE, env));
        DbtCommand narrowed = placed.without(Flags.SELECTION)
                .with(List.of(
                        Argument.of(Flags.SELECT, "result:error"),
                        Argument.of(Flags.INDIRECT_SELECTION, "empty"),
                        Argument.of(Flags.STATE, site.controlPath() + "/" + FOLDER)));
        return state == null || Flags.fromEnvironment(Flags.DEFER_STATE, env) != null
                ? narrowed
                : narrowed.withDefault(Argument.of(Flags.DEFER_STATE, state));
    }

    /** How many nodes the listing named, and those of them that are done. */
    record Listing(int listed, List<String> done) implements Serializable {}

    /** Reads the output of the listing and writes the remaining nodes. */
    record WriteRemainder(ControlFolder control, Set<String> alreadyDone, List<String> secrets)
            implements HostTask<Listing> {

        private static final Pattern LISTED = Pattern.compile("\\{\"unique_id\": ?\".*\"}$");

        /** Schema 4 is the one that every dbt from 1.0 on reads. Without all these fields, 2.0 selects nothing. */
        private static final String FILE = """
                {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v4.json",
                  "dbt_version": "1.0.0", "generated_at": "1970-01-01T00:00:00Z", "invocation_id": "retry", "env": {}},
                 "elapsed_time": 0, "args": {"command": "build", "which": "build"}, "results": [RESULTS]}
                """;

        private static final String RESULT = """
                {"unique_id": ID, "status": "error", "timing": [], "thread_id": "main", "execution_time": 0,
                 "adapter_response": {}, "message": null, "failures": null}""";

        @Override
        public Listing run() throws IOException {
            Masker masker = new Masker(secrets);
            String console = Objects.requireNonNullElse(Folders.text(control.file(ControlFolder.CONSOLE)), "");
            List<String> results = new ArrayList<>();
            List<String> done = new ArrayList<>();
            for (String line : console.lines().toList()) {
                Matcher entry = LISTED.matcher(line);
                if (entry.find()) {

                    JsonNode id = Json.MAPPER.readTree(entry.group()).path("unique_id");
                    // The ids of the earlier attempt were masked before they were stored.
                    String stored = masker.id(id.asText());
                    if (alreadyDone.contains(stored)) {
                        done.add(stored);
                    } else {
                        results.add(RESULT.replace("ID", id.toString()));
                    }
                }
            }
            Path folder = Files.createDirectories(control.file(FOLDER));
            Files.writeString(
                    folder.resolve(Artifact.RUN_RESULTS.fileName()),
                    FILE.replace("RESULTS", String.join(",", results)));
            return new Listing(done.size() + results.size(), done);
        }
    }
}
