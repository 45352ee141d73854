package io.jenkins.plugins.dbt.service;

import hudson.Extension;
import hudson.XmlFile;
import hudson.model.Item;
import hudson.model.Job;
import hudson.model.Saveable;
import hudson.model.listeners.ItemListener;
import hudson.model.listeners.SaveableListener;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import java.util.function.BiConsumer;

/** Reports changes of jobs and projects to the ledger, and Jenkins' start and end to the service. */
@Extension
public final class JobListener extends ItemListener {

    /** A change while Jenkins is loading is left to the reconciler, which sees all jobs before the first tick. */
    private static void changed(Object item, BiConsumer<Job<?, ?>, JobEntry> note) {
        if (item instanceof Job<?, ?> job && DbtService.get().isReady() && Jobs.isKnown(job)) {
            note.accept(job, Jobs.syncSaved(job));
        } else if (item instanceof ProjectFolder project && DbtService.get().isReady()) {
            Projects.sync(project);
        }
    }

    @Override
    public void onCreated(Item item) {
        changed(item, Edits::created);
    }

    @Override
    public void onUpdated(Item item) {
        changed(item, Edits::saved);
    }

    @Override
    public void onLocationChanged(Item item, String oldFullName, String newFullName) {
        if (item instanceof ProjectFolder && DbtService.get().isReady()) {
            DbtService.engine().ledger().projects().rename(oldFullName, newFullName);
        }
        changed(item, Edits::saved);
    }

    @Override
    public void onDeleted(Item item) {
        if (DbtService.get().isReady()) {
            Engine engine = DbtService.engine();
            engine.ledger().jobs().all().stream()
                    .filter(job -> !job.deleted() && (job.name() + "/").startsWith(item.getFullName() + "/"))
                    .forEach(job -> engine.jobs().remove(job.id()));
            engine.ledger().projects().all().stream()
                    .filter(project -> (project.name() + "/").startsWith(item.getFullName() + "/"))
                    .forEach(Projects::remove);
        }
    }

    @Override
    public void onLoaded() {
        DbtService.get().start();
    }

    @Override
    public void onBeforeShutdown() {
        DbtService.get().shutDown();
    }

    /** Catches what no item event reports, such as a Pipeline that declares its triggers. */
    @Extension
    public static final class Saves extends SaveableListener {
        @Override
        public void onChange(Saveable saved, XmlFile file) {
            changed(saved, Edits::saved);
        }
    }
}
