package io.jenkins.plugins.dbt.core.artifact;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The little of manifest.json that the plugin needs.
 *
 * @param parents by the id of the child, as dbt lists them: a parent may be repeated, or be no resource
 * @param selectors the selection methods, such as {@code tag} or {@code state}, that each named selector uses
 * @param compiledSql by id, for the nodes that the caller asked for
 * @param columnsAbridged whether the project documents so much that columns or their descriptions were left out
 */
public record Manifest(
        Metadata metadata,
        List<Resource> resources,
        Map<String, List<String>> parents,
        Map<String, List<String>> selectors,
        Map<String, String> compiledSql,
        Map<String, About> about,
        Map<String, List<Column>> columns,
        boolean columnsAbridged) {

    /**
     * An enabled model, source, test, exposure or the like.
     *
     * @param relation {@code database.schema.table} without quotes, for what is stored in the warehouse
     */
    public record Resource(
            String id,
            @CheckForNull String relation,
            @CheckForNull String materialization) {}

    public Manifest {
        resources = List.copyOf(resources);
        parents = Map.copyOf(parents);
        selectors = Map.copyOf(selectors);
        compiledSql = Map.copyOf(compiledSql);
        about = Map.copyOf(about);
        columns = Map.copyOf(columns);
    }

    /** Streams the file, so that memory depends on the number of nodes and not on their SQL and columns. */
    public static Manifest read(Path file, Redactor redactor, Set<String> idsForSql) throws IOException {
        return new ManifestReader(redactor, idsForSql).read(file);
    }
}
