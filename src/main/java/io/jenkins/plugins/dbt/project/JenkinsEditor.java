package io.jenkins.plugins.dbt.project;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.BulkChange;
import hudson.model.Failure;
import hudson.model.Item;
import hudson.model.listeners.ItemListener;
import hudson.security.ACL;
import hudson.security.ACLContext;
import io.jenkins.plugins.dbt.agent.DbtInstallation;
import io.jenkins.plugins.dbt.core.api.Editor;
import io.jenkins.plugins.dbt.core.artifact.NodeIds;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.sql.Sql;
import io.jenkins.plugins.dbt.errand.Errands;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.service.Jobs;
import io.jenkins.plugins.dbt.trigger.DbtScheduleTrigger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import jenkins.model.Jenkins;
import org.springframework.security.access.AccessDeniedException;

/** Makes the changes that the API asks for. Jenkins checks the current user's permissions once more as it goes. */
public final class JenkinsEditor implements Editor {
    /** Gives a new job its work. */
    @FunctionalInterface
    private interface Setup {
        void apply(DbtJob job) throws IOException;
    }

    @Override
    public List<String> addTransformations(ProjectEntry entry, Map<String, String> selections, Schedule schedule)
            throws IOException {
        return add(
                find(entry),
                selections.entrySet().stream()
                        .map(model -> Map.<String, Setup>entry(
                                NodeIds.name(model.getKey()),
                                job -> job.setOutputModel(model.getKey(), model.getValue())))
                        .toList(),
                schedule);
    }

    @Override
    public String addSqlTransformation(
            ProjectEntry entry, String name, Sql sql, @CheckForNull String target, Schedule schedule)
            throws IOException {
        Work work = Work.of(sql, target).validated();
        return add(find(entry), List.of(Map.entry(name, job -> job.setWork(work))), schedule)
                .get(0);
    }

    /** @param jobs each by its name */
    private static List<String> add(DbtProject project, List<Map.Entry<String, Setup>> jobs, Schedule schedule)
            throws IOException {
        try {
            requireFreeNames(project, jobs.stream().map(Map.Entry::getKey).toList());
            List<String> names = new ArrayList<>();
            for (Map.Entry<String, Setup> named : jobs) {
                DbtJob job = project.addJob(named.getKey());
                try (BulkChange change = new BulkChange(job)) {
                    named.getValue().apply(job);
                    job.addTrigger(DbtScheduleTrigger.of(schedule));
                    change.commit();
                }
                ItemListener.fireOnCreated(job);
                names.add(job.getFullName());
            }
            return names;
        } catch (Failure | AccessDeniedException e) {
            throw new RefusedException(e.getMessage());
        }
    }

    private static void requireFreeNames(DbtProject project, List<String> names) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        ACLContext system = ACL.as2(ACL.SYSTEM2);
        try (system) {
            project.getItems().forEach(item -> taken.add(item.getName()));
        }
        for (String name : names) {
            Jenkins.checkGoodName(name);
            Jenkins.get().getProjectNamingStrategy().checkName(project.getFullName(), name);
            if (!taken.add(name)) {
                throw new RefusedException(Messages.JenkinsEditor_NameTaken(name));
            }
        }
    }

    @Override
    public void setSchedule(JobEntry entry, Schedule schedule) throws IOException {
        DbtJob job = find(entry);
        DbtScheduleTrigger trigger = DbtScheduleTrigger.of(schedule);
        job.checkPermission(Item.CONFIGURE);
        // Jenkins would save the job without a schedule in between.
        try (BulkChange change = new BulkChange(job)) {
            job.addTrigger(trigger);
            change.commit();
        }
        ItemListener.fireOnUpdated(job);
    }

    @Override
    public void remove(JobEntry entry) throws IOException {
        try {
            find(entry).delete();
        } catch (Failure e) {
            throw new RefusedException(e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(Messages.JenkinsEditor_Interrupted(entry.name()), e);
        }
    }

    @Override
    public void test(ProjectEntry entry) {
        SaveAndTest.start(find(entry));
    }

    @Override
    public Optional<String> whyTestWaits(ProjectEntry entry) {
        return Errands.whyWaiting(SaveAndTest.keyOf(find(entry)));
    }

    @Override
    public void sync(ProjectEntry entry) {
        find(entry).deployment().start();
    }

    @Override
    public Sync syncOf(ProjectEntry entry) {
        return find(entry).deployment().state();
    }

    @Override
    public void install(ProjectEntry entry, String version, String adapters) throws IOException {
        Jenkins.get().checkPermission(Jenkins.ADMINISTER);
        DbtProject project = find(entry);
        Connection connection = project.getConnection();
        connection.setInstallation(DbtInstallation.withPip(version, adapters).getName());
        project.setConnection(connection);
    }

    private static DbtProject find(ProjectEntry entry) {
        return Optional.ofNullable(Jenkins.get().getItemByFullName(entry.name(), DbtProject.class))
                .orElseThrow(() -> new RefusedException(Messages.JenkinsEditor_Gone(entry.name())));
    }

    private static DbtJob find(JobEntry entry) {
        return Jobs.find(entry)
                .filter(DbtJob.class::isInstance)
                .map(DbtJob.class::cast)
                .orElseThrow(() -> new RefusedException(Messages.JenkinsEditor_Gone(entry.name())));
    }
}
