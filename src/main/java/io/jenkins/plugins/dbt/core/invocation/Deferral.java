package io.jenkins.plugins.dbt.core.invocation;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A manifest on a host, for commands to compare with and defer to.
 *
 * @param folder holds the manifest
 * @param way leads there from the project folder, also in a container that mounts both elsewhere
 * @param masked whether masking has spoilt the name of a relation
 */
public record Deferral(String folder, String way, boolean masked) implements Serializable {
    /**
     * Against this every node is new, in a named selector too. Every dbt from 1.7 on reads schema 11, and 2.0 insists on
     * some adapter's name.
     */
    public static final String EMPTY_MANIFEST = """
            {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v11.json",
              "dbt_version": "1.7.0", "generated_at": "1970-01-01T00:00:00Z", "env": {}, "adapter_type": "duckdb"},
             "nodes": {}, "sources": {}, "macros": {}, "docs": {}, "exposures": {}, "metrics": {}, "groups": {},
             "selectors": {}, "disabled": {}, "parent_map": {}, "child_map": {}, "group_map": {},
             "saved_queries": {}, "semantic_models": {}, "unit_tests": {}}
            """;

    /** Describes a manifest that has been put into the folder. */
    public record Inspect(String projectDir, String folder) implements HostTask<Deferral> {
        @Override
        public Deferral run() throws IOException {
            Path project = Path.of(projectDir);
            // The invocation has the better words for a project that is not there.
            String way = Files.isDirectory(project) ? Folders.relative(project, Path.of(folder)) : folder;
            return new Deferral(folder, way, hasMaskedRelation());
        }

        private boolean hasMaskedRelation() throws IOException {
            try (JsonParser parser = Json.MAPPER.createParser(
                    Path.of(folder, Artifact.MANIFEST.fileName()).toFile())) {
                parser.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
                while (parser.nextToken() != null) {
                    if ("relation_name".equals(parser.currentName())
                            && parser.getText().contains("****")) {
                        return true;
                    }
                }
                return false;
            }
        }
    }

    /** Whether the command's own criteria compare with the manifest. Those of a named selector are not known here. */
    public static boolean isComparedBy(DbtCommand command) {
        return Flags.LISTS.stream()
                .flatMap(flag -> command.values(flag).stream())
                .anyMatch(criteria -> criteria.contains("state:"));
    }

    /** The command with this as its state. It defers unless it says {@code --no-defer}. */
    public DbtCommand applyTo(DbtCommand command) {
        if (command.has(Flags.STATE)) {
            throw new BadInputException(Texts.text("invocation.stateAndDeferral"));
        }
        DbtCommand comparing =
                command.withDefault(Argument.of(Flags.STATE, command.has(Flags.PROJECT_DIR) ? folder : way));
        return command.has("--no-defer") ? comparing : comparing.withDefault(Argument.of("--defer"));
    }
}
