package io.jenkins.plugins.dbt.agent;

import io.jenkins.plugins.dbt.core.run.Change;
import java.io.Serializable;
import java.util.List;

/** @param paths the first of the files that it changed; none for a merge */
public record GitCommit(Change change, List<String> paths) implements Serializable {
    public GitCommit {
        paths = List.copyOf(paths);
    }
}
