"""The second half of a job: one transaction that stores a batch's results and ends its jobs.

So a crash at any moment either loses only work in hand, or nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from indexer import filing, housekeeping, jobs, progress
from indexer.catalogue import note_changes, store_evidence
from indexer.errors import PhotoOffline
from indexer.models import Evidence, File, Job, Photo, Stage, State, locked
from indexer.reading import Work
from indexer.vision.evidence import Findings


def record(lease_id: int, batch: list[Work], seconds: float) -> None:
    found: dict[str, dict[str, Findings]] = defaultdict(dict)  # by content digest and analyser
    for work in batch:
        found[work.content] |= work.found
    with locked() as library:
        # A job that was queued again meanwhile has lost its lease, and its result may be stale.
        held = set(Job.objects.filter(lease=lease_id).values_list("pk", flat=True))
        done, copies = [], []
        for work in (work for work in batch if work.photo.id in held):
            if isinstance(work.error, PhotoOffline):
                _mark_offline(work.file)
            elif work.error:
                filing.fail(work.photo.id, str(work.error))
            elif work.needs_room:
                Job.objects.filter(pk=work.photo.id).update(suspect=True)
            elif work.edited:
                jobs.enqueue([work.photo.id])
            elif _left_its_copies(work):
                filing.separate([work.file])
                jobs.enqueue([work.photo.id])
            elif work.is_copy:
                copies.append(work)
            elif found[work.content].keys() >= set(work.wanted):
                done.append(work)

        results = {work.content: found[work.content] for work in done}
        contents = store_evidence(results, jobs.analyser_versions())
        glanced = [work for work in done if work.stage == Stage.GLANCE]
        _describe(glanced, contents)
        _advance(done, contents)
        filing.drop_digests([work.photo.id for work in copies])
        _merge_copies([*glanced, *copies])
        _reunite(glanced, contents)
        housekeeping.drop_unused(work.photo.content_id for work in (*glanced, *copies))
        if done and sum(bool(work.found) for work in batch) > len(batch) / 2:
            progress.record_pace(library, done[0].stage, seconds / len(batch))


def _left_its_copies(work: Work) -> bool:
    """The main file was overwritten, and no scan has seen that yet. Its copies are as they were."""
    changed = work.photo.content_id and work.digest not in ("", work.photo.digest)
    return bool(changed) and filing.has_copies(work.file)


def _mark_offline(file: File) -> None:
    """Unless a scan has meanwhile found that it moved."""
    filing.mark(filing.files_at(file.folder, [(file.directory, file.name)]), offline=True)


def _describe(glanced: Sequence[Work], contents: Mapping[str, int]) -> None:
    """An upsert of rows that exist, since that is one statement and `bulk_update` is slow."""
    if glanced:
        Photo.objects.bulk_create(
            (
                Photo(id=w.photo.id, digest=w.digest, content_id=contents[w.content], **w.facts)
                for w in glanced
            ),
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["digest", "content", "error", *glanced[0].facts],
        )


def _advance(done: Collection[Work], contents: Mapping[str, int]) -> None:
    """Set each photo's state from its evidence, and end its job or pass it on to the study."""
    stored: dict[int, dict[str, str]] = defaultdict(dict)
    evidence = Evidence.objects.filter(content__in=contents.values())
    for content, name, version in evidence.values_list("content_id", "analyser", "version"):
        stored[content][name] = version
    current = jobs.analyser_versions().items()
    states, to_study, finished = defaultdict(list), defaultdict(list), []
    for work in done:
        versions = stored[contents[work.content]]
        if "glance" not in versions:  # purged while this batch ran
            jobs.enqueue([work.photo.id])
            continue
        states[State.STUDIED if len(versions) > 1 else State.GLANCED].append(work.photo.id)
        redo = " ".join(sorted(work.redo - {"glance"}))
        if work.stage == Stage.GLANCE and (redo or not current <= versions.items()):
            to_study[redo].append(work.photo.id)
        else:
            finished.append(work.photo.id)
    for state, ids in states.items():
        Photo.objects.filter(id__in=ids).update(state=state)
    for redo, ids in to_study.items():
        Job.objects.filter(pk__in=ids).update(
            stage=Stage.STUDY, redo=redo, lease=None, suspect=False, attempts=0
        )
    Job.objects.filter(pk__in=finished).delete()
    analysed = [contents[work.content] for work in done if work.wanted]
    sharing = Photo.objects.filter(content__in=analysed)
    note_changes([*(work.photo.id for work in done), *sharing.values_list("id", flat=True)])


def _merge_copies(read: Collection[Work]) -> None:
    """Identical files become one photo. Uploads stay apart, since each has its own id.

    A copy whose original has itself been overwritten finds no twin, and is read again.
    """
    groups: dict[str, set[int]] = defaultdict(set)
    for work in read:
        if work.photo.external_id is None:
            groups[work.digest].add(work.photo.id)
    twins = defaultdict(list)
    for photo in Photo.with_gone.filter(digest__in=groups).order_by("id"):
        if photo.external_id is None:  # given this in SQL, SQLite would choose the wrong index
            twins[photo.digest].append(photo)
    for digest, (keeper, *others) in twins.items():
        if ids := (groups[digest] | {other.id for other in others}) - {keeper.id}:
            filing.merge(keeper, ids)


def _reunite(glanced: Collection[Work], contents: Mapping[str, int]) -> None:
    """A new file with the pixels of a deleted one was moved and edited, and takes over its id."""
    new = {
        contents[work.content]: work.photo.id
        for work in glanced
        if work.photo.content_id is None and work.photo.external_id is None
    }
    alike = Photo.with_gone.filter(content__in=new).order_by("id")
    for gone in alike.exclude(gone_since=None):  # by state, SQLite would choose the wrong index
        successor = Photo.objects.filter(id=new.pop(gone.content_id or 0, 0)).first()
        if successor and successor.id > gone.id:
            Photo.with_gone.filter(id=gone.id).update(digest=successor.digest)
            filing.merge(gone, [successor.id])
