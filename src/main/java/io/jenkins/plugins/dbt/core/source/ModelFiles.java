package io.jenkins.plugins.dbt.core.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files of a project's own models. Used on the host.
 *
 * @param twins those that share their name, of which at most one is enabled. When dbt parses just the disabled one
 *     again, it loses the other.
 */
record ModelFiles(Set<Path> single, Set<Path> twins) {
    static ModelFiles among(Collection<Path> files, Path project) throws IOException {
        List<Path> folders = new ProjectFiles(project, Map.of()).folders("model-paths", "models");
        Map<String, List<Path>> byName = files.stream()
                .filter(file -> file.toString().matches(".*\\.(sql|py)"))
                .filter(file -> folders.stream().anyMatch(file.normalize()::startsWith))
                .collect(Collectors.groupingBy(file -> file.toFile().getName().replaceFirst("\\.\\w+$", "")));
        ModelFiles models = new ModelFiles(new HashSet<>(), new HashSet<>());
        byName.values().forEach(same -> (same.size() == 1 ? models.single : models.twins).addAll(same));
        return models;
    }
}
