//! An open-addressing hash table of indices, with SIMD tag matching as in SwissTable. Unlike
//! library hash tables, `IndexTable` can prefetch the cache line of a lookup. Cache misses in
//! lookups dominate the run time of a large search.
//!
//! A bucket is one cache line: twelve indices, and one tag byte for each. Collisions use linear
//! probing over buckets. The load factor is between 60% and 87%, or 6 to 9 bytes per entry.

use std::hint::select_unpredictable;

use wide::u8x16;

const SLOTS_PER_BUCKET: usize = 12;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    /// The tag of each used slot: seven bits of the entry's hash, with the top bit set. The last
    /// byte is the number of used slots.
    tags: [u8; 16],
    indices: [u32; SLOTS_PER_BUCKET],
}

impl Bucket {
    /// Returns a bit mask of the slots whose tag equals `get_tag(hash)`.
    #[inline(always)]
    fn match_tag(&self, hash: u64) -> u32 {
        u8x16::from_array(self.tags).simd_eq(u8x16::splat(get_tag(hash))).to_bitmask()
    }
}

pub struct IndexTable {
    buckets: Vec<Bucket>,
}

impl IndexTable {
    /// Builds a table that maps each of `hashes` to its index, with about 45% spare capacity.
    pub fn from_hashes(hashes: impl ExactSizeIterator<Item = u64>) -> IndexTable {
        let mut table = IndexTable { buckets: vec![Bucket::default(); 4 + hashes.len() / 36 * 5] };
        for (index, hash) in hashes.enumerate() {
            table.insert_if_absent(hash, index, |_| false);
        }
        table
    }

    pub fn capacity(&self) -> usize {
        self.buckets.len() * 21 / 2
    }

    pub fn get_memory_usage(&self) -> usize {
        self.buckets.len() * size_of::<Bucket>()
    }

    /// Loads the home bucket of `hash` and the next bucket. The result exists only so that the
    /// loads are not optimized away.
    #[inline(always)]
    pub fn prefetch_bucket(&self, hash: u64) -> u32 {
        let home_bucket = self.get_home_bucket(hash);
        self.buckets[home_bucket].indices[0]
            ^ self.buckets[self.get_next_bucket(home_bucket)].indices[0]
    }

    /// Returns the first stored index whose tag matches `hash`, from the home bucket or the next
    /// bucket. Returns 0 if no tag matches.
    #[inline(always)]
    pub fn find_first_candidate(&self, hash: u64) -> usize {
        let (home_bucket, next_bucket) =
            (self.get_home_bucket(hash), self.get_next_bucket(self.get_home_bucket(hash)));
        let match_mask = self.buckets[home_bucket].match_tag(hash)
            | self.buckets[next_bucket].match_tag(hash) << 16;
        let first_match = match_mask.trailing_zeros() as usize;
        let bucket =
            &self.buckets[select_unpredictable(first_match < 16, home_bucket, next_bucket)];
        bucket.indices[(first_match % 16).min(SLOTS_PER_BUCKET - 1)] as usize
            * usize::from(match_mask != 0)
    }

    /// Inserts `index` under `hash` and returns true, unless an existing entry satisfies
    /// `is_match`. The entry count must be below `capacity()`.
    #[inline(always)]
    pub fn insert_if_absent(
        &mut self,
        hash: u64,
        index: usize,
        is_match: impl Fn(usize) -> bool,
    ) -> bool {
        let Err(bucket_index) = self.find(hash, is_match) else { return false };
        let bucket = &mut self.buckets[bucket_index];
        let used_count = usize::from(bucket.tags[15]);
        (bucket.tags[used_count], bucket.indices[used_count]) = (get_tag(hash), index as u32);
        bucket.tags[15] += 1;
        true
    }

    /// Returns `Ok` with the entry for `hash` that satisfies `is_match`, or `Err` with the index of
    /// the first probed bucket that has a free slot.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_match: impl Fn(usize) -> bool) -> Result<u32, usize> {
        let mut bucket_index = self.get_home_bucket(hash);
        loop {
            let bucket = &self.buckets[bucket_index];
            let mut match_mask = bucket.match_tag(hash);
            while match_mask != 0 {
                let index = bucket.indices[match_mask.trailing_zeros() as usize];
                if is_match(index as usize) {
                    return Ok(index);
                }
                match_mask &= match_mask - 1;
            }
            if usize::from(bucket.tags[15]) < SLOTS_PER_BUCKET {
                return Err(bucket_index);
            }
            bucket_index = self.get_next_bucket(bucket_index);
        }
    }

    #[inline(always)]
    fn get_next_bucket(&self, bucket_index: usize) -> usize {
        if bucket_index + 1 == self.buckets.len() { 0 } else { bucket_index + 1 }
    }

    #[inline(always)]
    fn get_home_bucket(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.buckets.len() as u64) >> 32) as usize
    }
}

#[inline(always)]
fn get_tag(hash: u64) -> u8 {
    (hash >> 57) as u8 | 0x80
}

impl Default for IndexTable {
    fn default() -> Self {
        IndexTable::from_hashes(std::iter::empty())
    }
}
