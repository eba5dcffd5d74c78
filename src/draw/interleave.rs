//! One depth order across batches: they are cut up, and dealt out again from far to near.

use super::fill::grown;
use super::frame::FrameMemory;
use super::list::{DrawBatch, DrawList};
use super::order::{self, SortKey};
use super::view::ViewConstants;

impl DrawList {
    /// Replaces the batches from `first` on with runs that are in one order. At equal depth they keep theirs.
    pub(super) fn interleave(&mut self, first: usize, camera: &ViewConstants) {
        let FrameMemory { filler, joints, batches, .. } = &mut self.memory;
        batches.clear();
        batches.extend(self.batches.drain(first..));
        let Some(DrawBatch { range, joints: first_joints, .. }) = batches.first() else { return };
        let first_joint = first_joints.start;
        joints.clear();
        joints.extend(self.joints.drain(first_joint..));
        // The vertices are numbered as in the list, and the joints follow them.
        let end = self.vertex_count;
        let has_surfaces = batches.iter().any(|batch| batch.material.has_surfaces);
        let staged = filler.staged.make_room(end, has_surfaces);
        staged.vertices[range.start..].copy_from_slice(&self.buffers.vertices[range.start..end]);
        if has_surfaces {
            staged.surfaces[range.start..].copy_from_slice(&self.buffers.surfaces[range.start..end]);
        }

        let [keys, spare] = &mut filler.keys;
        keys.clear();
        for batch in &*batches {
            keys.extend(
                batch.range.clone().map(|index| SortKey::new(camera.view_z(staged.vertices[index].position), index)),
            );
            for index in batch.joints.clone().skip(1).map(|newer| newer - 1 - first_joint) {
                let [older, newer] = [index, index + 1].map(|index| camera.view_z(joints[index].position));
                keys.extend((!joints[index].ends_strip()).then(|| SortKey::new(older.midpoint(newer), end + index)));
            }
        }
        let batch_of = |key: &SortKey| {
            batches.partition_point(|batch| match (key.index as usize).checked_sub(end) {
                Some(joint) => batch.joints.end <= first_joint + joint,
                None => batch.range.end <= key.index as usize,
            })
        };

        self.vertex_count = range.start;
        let spare = grown(spare, keys.len());
        for run in order::sort(keys, spare).chunk_by(|a, b| batch_of(a) == batch_of(b)) {
            let source = &batches[batch_of(&run[0])];
            let [first_vertex, first_joint] = [self.vertex_count, self.joints.len()];
            for index in run.iter().map(|key| key.index as usize) {
                if let Some(older) = index.checked_sub(end) {
                    self.joints.push(joints[older]);
                    self.joints.push_mut(joints[older + 1]).end_strip();
                    continue;
                }
                self.buffers.vertices[self.vertex_count] = staged.vertices[index];
                if source.material.has_surfaces {
                    self.buffers.surfaces[self.vertex_count] = staged.surfaces[index];
                }
                self.vertex_count += 1;
            }
            let range = first_vertex..self.vertex_count;
            self.batches.push(DrawBatch { range, joints: first_joint..self.joints.len(), ..source.clone() });
        }
    }
}
