package io.jenkins.plugins.dbt.service;

import hudson.model.Item;
import hudson.model.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A folder that is a dbt project. */
public interface ProjectFolder extends Item {
    /** The connector of each source that the project maps. */
    Map<String, String> connectorsBySource();

    /** The Git URL of its connection, which is blank before it is first configured. */
    String repository();

    /** The jobs that use its connection, as far as the current user may read them. */
    List<? extends Job<?, ?>> dependentJobs();

    /** The nearest one around an item. */
    static <T> Optional<T> around(Item item, Class<T> type) {
        Object parent = item.getParent();
        while (!type.isInstance(parent) && parent instanceof Item folder) {
            parent = folder.getParent();
        }
        return Optional.of(parent).filter(type::isInstance).map(type::cast);
    }
}
